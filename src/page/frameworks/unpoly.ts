import { LOAD_HEADER, WHOLE_PAGE_HEADER } from '../../core/protocol.js';
import { isGatewayFailure } from '../../core/replies.js';
import type { Answered, Framework } from './framework.js';

interface UpRequest {
  url: string;
  target?: string;
  isSafe(): boolean;
  header(name: string): unknown;
}

interface UpEvent extends Event {
  request: UpRequest;
  response?: {
    url: string;
    method: string;
    status: number;
    text: string;
    expired: boolean;
    header(name: string): string | null;
  };
  renderOptions?: { history?: unknown; navigate?: boolean };
  revalidating?: boolean;
}

declare const window: {
  up?: {
    cache?: { evict(request?: UpRequest): void };
    fragment: { get(selector: string): Element | undefined };
  };
};

/** By default, only a link that replaces the main element goes to its address. */
const replacesMain = ({ target = 'body' }: UpRequest): boolean =>
  !!window.up?.fragment.get(':main')?.closest(`:is(${target})`);

/** It shows an expired answer from its cache first, and asks the server afterwards. */
let showsExpired = false;

export const unpoly: Framework = {
  isFromMemory: () => showsExpired,
  forgetPages: () => window.up?.cache?.evict(),
  watch(page) {
    const sent = new WeakMap<UpRequest, Answered | undefined>();
    page.on('up:request:load', (event: UpEvent) => {
      const { request } = event;
      // Validating saves nothing.
      if (request.isSafe() || request.header('X-Up-Validate')) return;
      if (page.hushed()) event.preventDefault();
      // The site may yet cancel it.
      queueMicrotask(() => event.defaultPrevented || sent.set(request, page.sending(request.url)));
    });
    page.on('up:request:loaded up:request:offline up:request:aborted', (event: UpEvent) => {
      const { type, request, response } = event;
      sent.get(request)?.(
        response
          ? {
              ...{ status: response.status, url: response.url, markup: response.text },
              ...{ redirected: response.method === 'GET', header: (name) => response.header(name) },
            }
          : { status: type === 'up:request:offline' ? 0 : undefined },
      );
    });
    page.on('up:fragment:loaded', (event: UpEvent) => {
      const { request, response, renderOptions, revalidating } = event;
      if (!response) return;
      const isVisit = !!(renderOptions?.history ?? renderOptions?.navigate);
      const isCopy = !!response.header(WHOLE_PAGE_HEADER);
      const isUnsaved = !!response.header(LOAD_HEADER);
      if (isCopy) window.up?.cache?.evict(request);
      const leadsAway = isVisit && (renderOptions?.history === true || replacesMain(request));
      const loadsInFull = leadsAway && !revalidating && (isCopy || isUnsaved);
      // Outside an outage, nothing would say that a part has come from a copy.
      const misleads = isUnsaved || (isCopy && !page.readonly());
      if (loadsInFull || misleads || (!request.isSafe() && isGatewayFailure(response.status))) {
        event.preventDefault();
        if (loadsInFull) location.assign(response.url);
        return;
      }
      showsExpired = response.expired && request.isSafe();
      if (isVisit) page.leaving();
      // It renders as soon as this event is over.
      setTimeout(() => {
        showsExpired = false;
        if (isVisit) page.swapped({ from: 'markup' });
      });
    });
    // The address goes back to that of the page beneath.
    page.on('up:layer:dismiss up:layer:accept', () => page.leaving());
    page.on('up:layer:dismissed up:layer:accepted', () => page.swapped());
  },
};
