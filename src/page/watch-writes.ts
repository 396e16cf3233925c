import type { Settings } from '../core/settings.js';
import { isSignOut } from '../core/sign-out.js';
import { attributeOf, intentOf, targetOf, type Intent } from './forms.js';

interface WriteListener {
  settings(): Settings;
  readonly(): boolean;
  refused(): void;
  sending(): void;
  /** A form's fields are being gathered, which `form.submit()` does too. */
  gathering(url: string): void;
  /** Turbo's form has met a server error, or no server. */
  failed(): void;
  /** A `data-write` control was used, and not refused. */
  writing(): void;
  signingOut(): void;
}

interface TurboSubmitEnd {
  success?: boolean;
  fetchResponse?: { statusCode: number };
}

/** Refuses a read-only page's forms, which a worker that has just woken cannot, and notices signing out. */
export function watchWrites(listener: WriteListener, signal: AbortSignal): void {
  const intent = ({ target, submitter }: SubmitEvent): Intent | undefined =>
    target instanceof HTMLFormElement ? intentOf(target, submitter, listener.settings()) : undefined;

  const first = { capture: true, signal };
  let pressed: HTMLElement | null = null;

  // First in line, so that the site's own handlers do not clear the form or show a spinner.
  addEventListener(
    'submit',
    (event) => {
      pressed = event.submitter;
      if (intent(event) !== 'write') return;
      if (!listener.readonly()) return listener.sending();
      event.preventDefault();
      event.stopImmediatePropagation();
      listener.refused();
    },
    first,
  );

  addEventListener(
    'formdata',
    ({ target }) => {
      if (!(target instanceof HTMLFormElement)) return;
      const button = (pressed as HTMLButtonElement | null)?.form === target ? pressed : null;
      const url = intentOf(target, button, listener.settings()) === 'write' && targetOf(target, button);
      if (url) listener.gathering(url.href);
    },
    first,
  );
  // Turbo is about to put the error in the form's place, and the worker sees no answer to a write.
  addEventListener(
    'turbo:submit-end',
    (event) => {
      const { success, fetchResponse } = (event as CustomEvent<TurboSubmitEnd>).detail;
      if (success === false && (fetchResponse?.statusCode ?? 500) >= 500) listener.failed();
    },
    first,
  );
  addEventListener(
    'click',
    (event) => {
      const writes = (node: EventTarget): unknown =>
        node instanceof Element && attributeOf(node, 'data-write') !== null;
      if (!listener.readonly() && event.composedPath().some(writes)) listener.writing();
    },
    first,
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
