import { ContextConsumer, createContext, type Context } from '@lit/context';
import type { ReactiveElement } from 'lit';
import type { PageSession } from '../page/session/page-session.js';
import type { OfflineModeState } from '../page/session/state.js';

/** The provider's `state`, for any Lit element on the page. A string, so that two copies of the kit agree. */
export const offlineModeContext = createContext<OfflineModeState>('offline-mode-state');

export type SessionView = Pick<
  PageSession,
  'link' | 'writing' | 'stoppedSockets' | 'snapshot' | 'settings' | 'back' | 'reload' | 'insist' | 'isCopy'
>;

/** What the banner and the guard need beyond the state. */
export const sessionContext = createContext<SessionView | undefined>('offline-mode-session');

/** Subscribes to a context, and asks again whenever a provider arrives, wherever on the page that is. */
export function consume<T>(host: ReactiveElement, context: Context<unknown, T>): { value?: T | undefined } {
  const consumer = new ContextConsumer(host, { context, subscribe: true });
  const askAgain = (event: Event): void => {
    if ((event as Event & { context: unknown }).context === context) consumer.hostConnected();
  };
  host.addController({
    hostConnected: () => document.addEventListener('context-provider', askAgain, true),
    hostDisconnected: () => document.removeEventListener('context-provider', askAgain, true),
  });
  return consumer;
}
