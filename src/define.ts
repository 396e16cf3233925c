import { IncidentBanner, OfflineModeProvider, ReadonlyGuard, SavedPages } from './index.js';

const elements = {
  'offline-mode-provider': OfflineModeProvider,
  'saved-pages': SavedPages,
  'incident-banner': IncidentBanner,
  'readonly-guard': ReadonlyGuard,
};

// A server has no registry.
const { customElements: registry } = globalThis as Partial<typeof globalThis>;
for (const [name, element] of Object.entries(elements)) {
  if (!registry?.get(name)) registry?.define(name, element);
}

declare global {
  interface HTMLElementTagNameMap {
    'offline-mode-provider': OfflineModeProvider;
    'incident-banner': IncidentBanner;
    'readonly-guard': ReadonlyGuard;
    'saved-pages': SavedPages;
  }
}
