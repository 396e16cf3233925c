import { SECOND } from '../../core/time.js';
import { METHOD_ATTRIBUTES } from '../controls/links.js';
import { ATTRIBUTES } from '../frameworks/signs.js';
import { anyMatches } from '../platform/selectors.js';

export const BUTTONS = 'button,[type=button i],[type=submit i],[role=button],[data-write]';
/** A write that begins later than this is not the person's. */
export const AFTER_PRESS = 1.5 * SECOND;

/** An ordinary link is none, for the page that it opens may post in order to read. */
const PRESSABLE = `${BUTTONS},a[href="#"],a[href^=javascript],[${['onclick', ...METHOD_ATTRIBUTES, ...ATTRIBUTES.write].join('],[')}]`;

/** Outlives a provider that a framework replaces. */
let latest: object | undefined;

/** Tells a person's write from a heartbeat. */
export const hasJustActed = (): boolean => !!latest;

export function watchActs(signal: AbortSignal): void {
  const note = (event: Event): void => {
    // A shortcut or a widget makes its own events, but so does a script as the page starts.
    if (!event.isTrusted && !navigator.userActivation.isActive) return;
    if (event.type === 'click' && !anyMatches(event.composedPath(), PRESSABLE)) return;
    const act = (latest = {});
    afterPress(() => latest === act && (latest = undefined));
  };
  for (const type of ['click', 'submit', 'change', 'drop'])
    addEventListener(type, note, { capture: true, signal });
}

/** Counted from the end of this task, which a question may hold up. */
export const afterPress = (then: () => unknown): void => void setTimeout(() => setTimeout(then, AFTER_PRESS));
