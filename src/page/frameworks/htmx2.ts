import { WHOLE_PAGE_HEADER } from '../../core/protocol.js';
import type { Framework } from './framework.js';

/** Version 4's compatibility extension fires these events too, with none of this. */
type HtmxEvent = CustomEvent<{
  xhr?: XMLHttpRequest;
  requestConfig?: { verb: string; path: string; boosted?: boolean };
} | null>;

const writes = ({ detail }: HtmxEvent): boolean => (detail?.requestConfig?.verb ?? 'get') !== 'get';

export const htmx2: Framework = {
  watch(page) {
    // Under `hx-history="false"` the first is skipped, so each way of leaving is named too.
    page.on(
      'htmx:beforeHistorySave htmx:beforeHistoryUpdate htmx:historyCacheHit htmx:historyCacheMissLoad',
      () => page.leaving(),
    );
    page.on('htmx:afterSwap htmx:historyRestore', ({ type, detail }: HtmxEvent) => {
      if (detail?.xhr || type === 'htmx:historyRestore')
        page.swapped(detail?.requestConfig?.boosted ? { from: 'markup' } : undefined);
    });
    // It would nest a saved page inside a boosted link's target.
    page.on('htmx:beforeSwap', (event: HtmxEvent) => {
      const xhr = event.detail?.xhr;
      if (event.target === document.body || !xhr?.getResponseHeader(WHOLE_PAGE_HEADER)) return;
      event.preventDefault();
      location.assign(xhr.responseURL);
    });
    page.on('htmx:beforeRequest', (event: HtmxEvent) => {
      if (page.hushed() && writes(event)) event.preventDefault();
    });
    page.on('htmx:beforeSend', (event: HtmxEvent) => {
      const { xhr, requestConfig } = event.detail ?? {};
      const answered = requestConfig && writes(event) && page.sending(requestConfig.path);
      if (!xhr || !answered) return;
      xhr.addEventListener('loadend', () => {
        const sentOn = xhr.getResponseHeader('hx-redirect');
        answered({
          ...{ status: xhr.status, url: xhr.responseURL, markup: xhr.responseText },
          ...(sentOn && { url: sentOn, markup: sentOn, redirected: true, replaces: true }),
          header: (name) => xhr.getResponseHeader(name),
        });
      });
    });
  },
};
