import type { Settings } from '../../core/settings.js';
import { isSignOut } from '../../core/sign-out.js';
import { SECOND } from '../../core/time.js';
import { intentOf, targetOf } from '../controls/forms.js';

/** A request that comes this soon after a control was used is taken for its own. */
const AFTER_PRESS = 5 * SECOND;

/** Outlives a provider that a framework replaces. */
let markedAt = -Infinity;

/** Whether the control that the person has just used is marked `data-write`. */
export const isWriting = (): boolean => performance.now() - markedAt < AFTER_PRESS;

/**
 * Notices signing out at the site's own origin. `unseen` says that the worker may not: it sees nothing
 * outside its scope, and does not read an upload's fields.
 */
export function watchSignOuts(
  settings: () => Settings,
  signingOut: (how: { byForm: boolean; unseen: boolean }) => void,
  signal: AbortSignal,
): void {
  const report = (url: URL | undefined, byForm: boolean): void => {
    if (url?.origin === location.origin && !isWriting())
      signingOut({ byForm, unseen: byForm || !url.href.startsWith(settings().scope) });
  };
  const notePress = (event: Event): void => {
    const pressed = [...event.composedPath(), (event as Partial<SubmitEvent>).submitter];
    const marked = pressed.some(
      (node) => node instanceof Element && Element.prototype.matches.call(node, '[data-write]'),
    );
    markedAt = marked ? performance.now() : -Infinity;
  };
  for (const type of ['click', 'submit']) addEventListener(type, notePress, { capture: true, signal });

  // Last in line, because "Are you sure?" may cancel it.
  addEventListener(
    'submit',
    ({ target: form, submitter, defaultPrevented }) => {
      if (
        !defaultPrevented &&
        form instanceof HTMLFormElement &&
        intentOf(form, submitter, settings()) === 'sign-out'
      )
        report(targetOf(form, submitter), true);
    },
    { signal },
  );
  addEventListener(
    'click',
    (event) => {
      const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
      if (
        link?.origin === location.origin &&
        !event.defaultPrevented &&
        isSignOut(new URL(link.href), settings())
      )
        report(new URL(link.href), false);
    },
    { signal },
  );
}

/** Takes the page off the screen first, because the next may be slow, or the site may ask before leaving. */
export function leaveFor(url: string): void {
  document.title = '';
  document.body.replaceChildren();
  location.replace(url);
  // Another navigation may win, and Back would then bring this empty page from memory.
  // Chromium ignores a navigation that starts during the event.
  addEventListener('pageshow', () => setTimeout(() => location.replace(url)));
}
