import { isGatewayFailure } from '../core/checks.js';
import type { Settings } from '../core/settings.js';
import { isSignOut } from '../core/sign-out.js';
import { isField } from './fields.js';
import { attributeOf, intentOf, targetOf, type Intent } from './forms.js';
import { xhrOf } from './htmx.js';

interface WriteListener {
  settings(): Settings;
  readonly(): boolean;
  refused(): void;
  sending(): void;
  /** A form's fields are being gathered, which `form.submit()` does too. */
  expectForm(url: string): void;
  /** Turbo's or htmx's form has met a gateway's error, or no server. */
  failed(): void;
  /** A `data-write` control, or a field inside one, was clicked. */
  used(control: EventTarget): void;
  signingOut(): void;
}

interface TurboSubmitEnd {
  formSubmission: { submitter?: HTMLElement | null };
  success?: boolean;
  fetchResponse?: { statusCode: number };
}

/** Refuses a read-only page's forms, which a worker that has just woken cannot, and notices signing out. */
export function watchWrites(listener: WriteListener, signal: AbortSignal): void {
  const intent = ({ target, submitter }: Pick<SubmitEvent, 'target' | 'submitter'>): Intent | undefined =>
    target instanceof HTMLFormElement ? intentOf(target, submitter, listener.settings()) : undefined;

  const first = { capture: true, signal };
  let pressed: HTMLElement | null = null;
  let sent: EventTarget | null = null;

  // First in line, so that the site's own handlers do not clear the form or show a spinner.
  addEventListener(
    'submit',
    (event) => {
      pressed = event.submitter;
      if (intent(event) !== 'write') return;
      sent = event.target;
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
      if (url) listener.expectForm(url.href);
    },
    first,
  );
  // Turbo is about to put the error in the form's place, and the worker sees no answer to a write.
  addEventListener(
    'turbo:submit-end',
    (event) => {
      const { success, fetchResponse, formSubmission } = (event as CustomEvent<TurboSubmitEnd>).detail;
      const lost = success === false && (!fetchResponse || isGatewayFailure(fetchResponse.statusCode));
      if (lost && intent({ target: event.target, submitter: formSubmission.submitter ?? null }) === 'write')
        listener.failed();
    },
    first,
  );
  for (const type of ['htmx:responseError', 'htmx:sendError']) {
    addEventListener(
      type,
      (event) => {
        const xhr = xhrOf(event);
        const lost = xhr && (!xhr.status || isGatewayFailure(xhr.status));
        if (lost && event.target === sent) listener.failed();
      },
      first,
    );
  }
  addEventListener(
    'click',
    (event) => {
      const writes = (node: EventTarget): unknown =>
        isField(node) || (node instanceof Element && attributeOf(node, 'data-write') !== null);
      const control = event.composedPath().find(writes);
      if (control) listener.used(control);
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
