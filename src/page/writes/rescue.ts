import { isFirefox } from '../../core/engine.js';
import { SECOND } from '../../core/time.js';
import { withoutFragment } from '../../core/url-key.js';
import { readTab, writeTab } from '../tab-storage.js';

const MARK = 'sending';

/**
 * When a worker fetches an answer with `Clear-Site-Data: "storage"`, Chromium waits for ever, and so does
 * WebKit if it is a redirect. This loads `destination` in its place. The form is never sent again.
 * The result ends the watch.
 */
export function rescueIfCleared(destination: () => string, signal: AbortSignal): () => void {
  if (isFirefox() || signal.aborted || !writeTab(MARK, 1)) return () => undefined;
  let missed = 0;
  const timer = setInterval(() => {
    // The second look gives a navigation that will land by itself the time to do so.
    if (readTab(MARK).size || !missed++) return;
    clearInterval(timer);
    const url = destination();
    stop();
    location.assign(withoutFragment(url));
  }, SECOND / 2);
  const end = (): void => {
    clearInterval(timer);
    writeTab(MARK, undefined);
  };
  signal.addEventListener('abort', end);
  return end;
}
