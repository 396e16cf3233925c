import type { Settings } from '../core/settings.js';
import { isSignOut } from '../core/sign-out.js';
import { intentOf, type Intent } from './forms.js';

interface WriteListener {
  settings(): Settings;
  readonly(): boolean;
  refused(): void;
  sending(): void;
  signingOut(): void;
}

/** Refuses a read-only page's forms, which a worker that has just woken cannot, and notices signing out. */
export function watchWrites(listener: WriteListener, signal: AbortSignal): void {
  const intent = ({ target, submitter }: SubmitEvent): Intent | undefined =>
    target instanceof HTMLFormElement ? intentOf(target, submitter, listener.settings()) : undefined;

  // First in line, so that the site's own handlers do not clear the form or show a spinner.
  addEventListener(
    'submit',
    (event) => {
      if (intent(event) !== 'write') return;
      if (!listener.readonly()) return listener.sending();
      event.preventDefault();
      event.stopImmediatePropagation();
      listener.refused();
    },
    { capture: true, signal },
  );

  // Last in line, because "Are you sure?" may cancel it. The worker cannot see a URL outside its scope.
  addEventListener(
    'submit',
    (event) => !event.defaultPrevented && intent(event) === 'sign-out' && listener.signingOut(),
    { signal },
  );
  addEventListener(
    'click',
    (event) => {
      const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
      if (!link?.protocol.startsWith('http') || event.defaultPrevented) return;
      const patterns = link.origin === location.origin ? listener.settings().logout : [];
      if (isSignOut(new URL(link.href), patterns)) listener.signingOut();
    },
    { signal },
  );
}
