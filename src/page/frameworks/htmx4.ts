import { WHOLE_PAGE_HEADER } from '../../core/protocol.js';
import { isGatewayFailure } from '../../core/replies.js';
import type { Answered, Framework } from './framework.js';

interface Context {
  target?: unknown;
  /** Absent for a swap by a socket or a script. */
  request?: { method: string; action: string; headers: Record<string, string | undefined> };
  response?: { raw: Response };
  text?: string;
}

type HtmxEvent = CustomEvent<{ ctx: Context }>;

const writes = ({ request }: Context): boolean => (request?.method ?? 'GET') !== 'GET';

export const htmx4: Framework = {
  watch(page) {
    const sent = new WeakMap<Context, Answered | undefined>();
    page.on('htmx:before:history:update htmx:before:history:restore', () => page.leaving());
    page.on('htmx:after:swap', ({ detail: { ctx } }: HtmxEvent) =>
      page.swapped(ctx.request?.headers['HX-Boosted'] ? { from: 'markup' } : undefined),
    );
    page.on('htmx:before:swap', (event: HtmxEvent) => {
      const { ctx } = event.detail;
      const response = ctx.response?.raw;
      // It would nest a saved page inside a boosted link's target, and it swaps errors in.
      const nests = ctx.target !== document.body && response?.headers.has(WHOLE_PAGE_HEADER);
      if (nests || (writes(ctx) && isGatewayFailure(response?.status ?? 0))) event.preventDefault();
      if (nests && response) location.assign(response.url);
    });
    page.on('htmx:before:request', (event: HtmxEvent) => {
      const { ctx } = event.detail;
      if (!writes(ctx)) return;
      if (page.hushed()) event.preventDefault();
      // The site may yet cancel it.
      queueMicrotask(() => event.defaultPrevented || sent.set(ctx, page.sending(ctx.request?.action ?? '')));
    });
    page.on('htmx:after:request htmx:finally:request', ({ detail: { ctx } }: HtmxEvent) => {
      const { status = 0, url, headers } = ctx.response?.raw ?? {};
      const sentOn = headers?.get('hx-redirect');
      sent.get(ctx)?.({
        ...{ status, url, markup: ctx.text ?? '', header: (name) => headers?.get(name) },
        ...(sentOn && { url: sentOn, markup: sentOn, redirected: true, replaces: true }),
      });
      sent.delete(ctx);
    });
  },
};
