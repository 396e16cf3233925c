import type { Settings } from '../../core/settings.js';
import { isSignOut } from '../../core/sign-out.js';
import { intentOf } from '../forms.js';

/** Notices signing out, which the worker cannot see at a URL outside its scope. */
export function watchSignOuts(settings: () => Settings, signingOut: () => void, signal: AbortSignal): void {
  // Last in line, because "Are you sure?" may cancel it.
  addEventListener(
    'submit',
    ({ target, submitter, defaultPrevented }) => {
      if (defaultPrevented || !(target instanceof HTMLFormElement)) return;
      if (intentOf(target, submitter, settings()) === 'sign-out') signingOut();
    },
    { signal },
  );
  addEventListener(
    'click',
    (event) => {
      const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
      if (!link?.protocol.startsWith('http') || event.defaultPrevented) return;
      const patterns = link.origin === location.origin ? settings().logout : [];
      if (isSignOut(new URL(link.href), patterns)) signingOut();
    },
    { signal },
  );
}
