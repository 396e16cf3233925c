// What the page's own code takes from the later part.
export { fetchStatus } from '../core/checks.js';
export { forgetPages, isFromMemory, isPreview } from './frameworks/index.js';
export { fillShell } from './saving/fill-shell.js';
export { giveWayTo, sweepUp } from './link/undo.js';
export { LocalAuthority } from './no-worker/local-authority.js';
export { sharePolicy } from './platform/trusted-types.js';
export { untilAnswered } from './platform/until-answered.js';
export { describeMarkup, linksInMarkup } from './saving/markup.js';
export { Attendant } from './session/attendant.js';
