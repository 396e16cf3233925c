import type { Phase } from '../core/incident.js';
import { PROVIDER_TAG, SAVED_AT_ATTRIBUTE } from '../core/protocol.js';
import { SOCKET_EVENT, type SocketReport } from '../core/socket-protocol.js';

/** Its members are missing until the element is defined. */
interface Provider extends Element {
  state?: { phase: Phase };
  ready?: Promise<void>;
}

export const provider = (): Provider | null => document.querySelector<Provider>(PROVIDER_TAG);

export const inIncident = (): boolean => (provider()?.state?.phase ?? 'normal') !== 'normal';

export const onCopy = (): boolean => !!provider()?.hasAttribute(SAVED_AT_ATTRIBUTE);

/** Settles once the page's provider knows its state. Gives nothing if there is none to wait for. */
export function providerReady(): Promise<unknown> | undefined {
  if (document.readyState === 'loading') {
    return new Promise((resolve) =>
      document.addEventListener('readystatechange', resolve, { once: true }),
    ).then(providerReady);
  }
  return provider() ? customElements.whenDefined(PROVIDER_TAG).then(() => provider()?.ready) : undefined;
}

export function report(detail: SocketReport): Promise<unknown> | undefined {
  document.dispatchEvent(new CustomEvent(SOCKET_EVENT, { detail }));
  return detail.checked;
}
