export type { Cause, Phase } from './core/incident.js';
export type { SavedPage, SearchResult } from './core/protocol.js';
export { offlineModeContext } from './elements/context.js';
export {
  OfflineModeBlockEvent,
  OfflineModeChangeEvent,
  OfflineModeErrorEvent,
  OfflineModePreloadEvent,
  OfflineModeRestoreEvent,
} from './elements/events.js';
export { IncidentBanner } from './elements/banner/incident-banner.js';
export { OfflineModeProvider } from './elements/provider/offline-mode-provider.js';
export { ReadonlyGuard } from './elements/guard/readonly-guard.js';
export { SavedPages } from './elements/saved-pages/saved-pages.js';
export {
  IncidentManager,
  StateChangeEvent,
  type IncidentManagerEvents,
} from './page/session/incident-manager.js';
export type { OfflineModeState } from './page/session/state.js';
