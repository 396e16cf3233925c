import type { PageCalls } from '../../core/protocol.js';
import type { Settings } from '../../core/settings.js';
import { isSignOut } from '../../core/sign-out.js';
import { SECOND } from '../../core/time.js';
import { resolveUrl } from '../../core/url-key.js';
import { intentOf, targetOf } from '../controls/forms.js';
import { anyMatches, isA, linkOf } from '../platform/selectors.js';

/** A request that comes this soon after a control was used is taken for its own. */
const AFTER_PRESS = 5 * SECOND;

/** Outlives a provider that a framework replaces. */
let latest: { intent: ReturnType<PageCalls['intent']>; at: number } | undefined;

export const latestIntent: PageCalls['intent'] = () =>
  latest && performance.now() - latest.at < AFTER_PRESS ? latest.intent : undefined;

/** Notices signing out at the site's own origin. */
export function watchSignOuts(
  settings: () => Settings,
  signingOut: (url: URL) => void,
  signal: AbortSignal,
): void {
  const report = (url: URL | undefined): void => {
    if (url?.origin !== location.origin || latestIntent() === 'write') return;
    latest = { intent: 'sign-out', at: performance.now() };
    signingOut(url);
  };
  const notePress = (event: Event): void => {
    const pressed = [...event.composedPath(), (event as Partial<SubmitEvent>).submitter];
    latest = { intent: anyMatches(pressed, '[data-write]') ? 'write' : undefined, at: performance.now() };
  };
  for (const type of ['click', 'submit']) addEventListener(type, notePress, { capture: true, signal });

  // Last in line, because "Are you sure?" may cancel it.
  addEventListener(
    'submit',
    ({ target: form, submitter, defaultPrevented }) => {
      if (!defaultPrevented && isA(form, 'Form') && intentOf(form, submitter, settings()) === 'sign-out')
        report(targetOf(form, submitter));
    },
    { signal },
  );
  addEventListener(
    'click',
    (event) => {
      const url = resolveUrl(linkOf(event)?.href ?? '');
      if (url && !event.defaultPrevented && isSignOut(url, settings())) report(url);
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
