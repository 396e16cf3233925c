import { discard } from '../../core/read-body.js';
import { MINUTE } from '../../core/time.js';
import { lastSegment, unescaped } from '../../core/url-key.js';
import type { Link } from '../link/link.js';
import { linkOf } from '../platform/selectors.js';

async function download({ href, download: name }: HTMLAnchorElement, link: Link): Promise<void> {
  const [unsaved] = (await link.call('areUnsaved', [href])) ?? [];
  const response = unsaved ? undefined : await fetch(href).catch(() => undefined);
  // A navigation has the fallback page behind it, and takes the server's name for the file.
  if (!response?.ok || /^\s*attachment/i.test(response.headers.get('content-disposition') ?? '')) {
    discard(response);
    return location.assign(href);
  }
  const copy = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), {
    href: copy,
    download: name || unescaped(lastSegment(new URL(href))),
  }).click();
  setTimeout(() => URL.revokeObjectURL(copy), MINUTE);
}

/** A link with `download` goes past the worker, or in Firefox cannot show the fallback page, so in an outage the page follows it. */
export function answerDownloads(link: Link, isAnswered: (url: URL) => boolean, signal: AbortSignal): void {
  const clicked = (event: MouseEvent): void => {
    const anchor = linkOf(event);
    if (
      !anchor?.hasAttribute('download') ||
      !anchor.href ||
      event.defaultPrevented ||
      !isAnswered(new URL(anchor.href))
    )
      return;
    event.preventDefault();
    void download(anchor, link);
  };
  addEventListener('click', clicked, { signal });
}
