import { ContextEvent, createContext, type Context } from '@lit/context';
import type { PageSession } from '../page/session/page-session.js';
import type { OfflineModeState } from '../page/session/state.js';

/** The provider's `state`, for any Lit element on the page. A string, so that two copies of the kit agree. */
export const offlineModeContext = createContext<OfflineModeState>('offline-mode-state');

export type SessionView = Pick<PageSession, 'attendant' | 'plainNews'>;

/** What the banner and the guard need beyond the state. */
export const sessionContext = createContext<SessionView | undefined>('offline-mode-session');

/** Subscribes to a context, and asks again whenever a provider arrives, wherever on the page that is. */
export function consume<T>(
  element: Element,
  context: Context<unknown, T>,
  take: (value: T) => void,
  signal: AbortSignal,
): void {
  let leave: (() => void) | undefined;
  const hear = (value: T, unsubscribe?: () => void): void => {
    if (unsubscribe !== leave) leave?.();
    leave = unsubscribe;
    take(value);
  };
  const ask = (): unknown => element.dispatchEvent(new ContextEvent(context, element, hear, true));
  const askAgain = (event: Event): unknown => Reflect.get(event, 'context') === context && ask();
  document.addEventListener('context-provider', askAgain, { capture: true, signal });
  signal.addEventListener('abort', () => leave?.());
  ask();
}
