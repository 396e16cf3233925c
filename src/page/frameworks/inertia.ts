import { isGatewayFailure } from '../../core/replies.js';
import { resolveUrl, withoutFragment } from '../../core/url-key.js';
import { navigationTiming } from '../platform/readiness.js';
import type { Answered, Framework, Reply } from './framework.js';

interface PageObject {
  url: string;
}

interface Visit extends Record<'only' | 'except' | 'reset', string[]> {
  id?: string;
  url: URL;
  method: string;
  poll?: boolean;
}

type InertiaEvent<Detail> = CustomEvent<Detail & { visitId?: string }>;
type VisitEvent = InertiaEvent<{ visit: Visit }>;
type PageEvent = InertiaEvent<{ page: PageObject }>;
type FailureEvent = InertiaEvent<{
  response: { status: number; headers: Record<string, string | undefined> };
}>;

const isAt = ({ url }: PageObject, href: string): boolean =>
  withoutFragment(resolveUrl(url, location.href)?.href ?? '') === withoutFragment(href);

/** What the latest visit has brought. It is whole, while an answer leaves out the props that the page has. */
let latest: PageObject | undefined;

/** The props have come from the browser's history, so they may be an earlier user's. */
let isRemembered: boolean | undefined;

const holdsPage = (state: unknown): boolean => !!(state as { page?: unknown } | null)?.page;

const isPartial = ({ only, except, reset }: Visit): boolean => only.length + except.length + reset.length > 0;

const marked = (_: string, value: unknown): unknown =>
  typeof value === 'bigint' ? { $bigint: String(value) } : value;

export const inertia: Framework = {
  watch(page) {
    const sent = new Map<object, { id: string | undefined; answered: Answered }>();
    /** Most events do not say whose they are, but its `finish` comes next. */
    let reply: Reply | undefined;
    let succeeded: { visit?: Visit } = {};
    isRemembered ??= navigationTiming()?.type === 'back_forward';
    const settle = (visit: object): void => {
      sent.get(visit)?.answered(reply ?? { status: undefined });
      sent.delete(visit);
    };
    const hear = (given: Reply, { detail }: InertiaEvent<object>): void => {
      reply = given;
      for (const [visit, { id }] of sent) if (id && id === detail.visitId) settle(visit);
    };

    page.on('inertia:before', (event: VisitEvent) => {
      if (page.hushed() && event.detail.visit.method !== 'get') event.preventDefault();
    });
    page.on('inertia:start', ({ detail: { visit } }: VisitEvent) => {
      if (visit.method !== 'get') sent.set(visit, { id: visit.id, answered: page.sending(visit.url.href) });
      reply = undefined;
    });
    page.on('inertia:success', (event: PageEvent) => {
      latest = event.detail.page;
      // The protocol has every write end in a redirect, which may lead back to the same URL.
      hear({ status: 200, url: latest.url, redirected: true }, event);
      const own: typeof succeeded = (succeeded = {});
      // The component is drawn by then, and the reload of its deferred props may have finished too.
      setTimeout(() => {
        const merged = !!own.visit && isPartial(own.visit);
        isRemembered &&= merged;
        page.swapped(own.visit?.poll || isRemembered ? undefined : { from: 'data', merged });
      });
    });
    page.on('inertia:error', (event: PageEvent) => hear({ status: 422 }, event));
    page.on('inertia:location', (event: InertiaEvent<{ url: URL }>) =>
      hear({ status: 200, url: event.detail.url.href, markup: '', redirected: true }, event),
    );
    page.on('inertia:networkError', (event: InertiaEvent<object>) => hear({ status: 0 }, event));
    page.on('inertia:httpException', (event: FailureEvent) => {
      const { status, headers } = event.detail.response;
      // It would show the error in a modal.
      if (isGatewayFailure(status) && !headers['x-inertia']) event.preventDefault();
      hear({ status: status < 400 ? undefined : status, header: (name) => headers[name] }, event);
    });
    page.on('inertia:finish', ({ detail: { visit } }: VisitEvent) => {
      settle(visit);
      reply = undefined;
      succeeded.visit ??= visit;
    });

    page.on(
      'inertia:beforeUpdate',
      ({ detail }: PageEvent) => isAt(detail.page, location.href) || page.leaving(),
    );
    page.on('pagehide', () => holdsPage(history.state) && page.leaving());
    page.on('popstate', ({ state }: PopStateEvent) => {
      if (!holdsPage(state)) return;
      isRemembered = true;
      page.leaving();
    });
    // This comes after the timer of a visit's success, and alone for Back.
    page.on('inertia:navigate', () => setTimeout(() => setTimeout(() => page.swapped())));
  },

  fill(shell, url) {
    const data = shell.querySelector('script[data-page][type="application/json"]');
    const root = shell.getElementById(data?.getAttribute('data-page') ?? '');
    if (!latest || !isAt(latest, url) || !data || !root) return false;
    const once = { flash: undefined, rememberedState: undefined, clearHistory: false };
    data.replaceChildren(JSON.stringify({ ...latest, ...once }, marked).replaceAll('<', '\\u003c'));
    // What the server rendered is of the other page.
    root.replaceChildren();
    root.removeAttribute('data-server-rendered');
    return true;
  },
};
