import { IncidentBanner, OfflineModeProvider, ReadonlyGuard, SavedPages } from './index.js';

const elements = {
  'offline-mode-provider': OfflineModeProvider,
  'saved-pages': SavedPages,
  'incident-banner': IncidentBanner,
  'readonly-guard': ReadonlyGuard,
};

for (const [name, element] of Object.entries(elements)) {
  if (!customElements.get(name)) customElements.define(name, element);
}

declare global {
  interface HTMLElementTagNameMap {
    'offline-mode-provider': OfflineModeProvider;
    'incident-banner': IncidentBanner;
    'readonly-guard': ReadonlyGuard;
    'saved-pages': SavedPages;
  }
}
