import { isGatewayFailure } from '../../core/replies.js';
import { outcomeOf, type Answer } from '../../core/outcome.js';
import { REFUSED_HEADER } from '../../core/protocol.js';
import { resolveUrl, withoutFragment } from '../../core/url-key.js';
import { targetOf } from '../controls/forms.js';
import type { WriteHost } from '../writes/host.js';
import { expectSwap } from '../writes/landing.js';
import { readMarkup, verdictOf } from '../writes/script-answer.js';
import { weigh, type Press, type ScriptWrites } from '../writes/script-writes.js';
import { xhrOf } from './htmx.js';

interface TurboDetail {
  formSubmission?: { submitter?: HTMLElement | null };
  fetchResponse?: { response: Response; responseHTML: Promise<string | undefined> };
  success?: boolean;
}

interface Reply extends Answer {
  status: number;
  refused: boolean;
  /** The framework puts it in the place of the page, whatever its status. */
  replaces: boolean;
}

const turboOf = (event: Event): TurboDetail => (event as CustomEvent<TurboDetail>).detail;
const htmxOf = (event: Event): { verb: string; path: string } =>
  (event as CustomEvent<{ requestConfig: { verb: string; path: string } }>).detail.requestConfig;

async function hear(
  host: WriteHost,
  press: Press,
  reply: Reply,
  markup: Promise<string | undefined> | string,
): Promise<void> {
  const { attempt } = press;
  const { submission, letter } = attempt;
  const { status, redirected } = reply;
  const draft = letter.sheet?.draft;
  const lost = !status || isGatewayFailure(status);
  if (reply.refused) return host.submissions.settle(attempt, 'not sent', true);
  const settled = (async () => {
    const text = typeof markup === 'string' ? markup : await markup.catch(() => undefined);
    const answer = { ...reply, ...(!lost && readMarkup(text ?? '')) };
    const replaced = reply.replaces && !lost && !!text;
    const verdict = replaced
      ? (outcomeOf(submission, answer) ?? 'unseen')
      : weigh(press, verdictOf(submission, answer), status);
    if (verdict === 'arrived' && lost) host.outdated(letter.sheet);
    host.submissions.settle(attempt, verdict, !replaced);
    if (verdict === 'arrived' && lost) host.submissions.tell(attempt.subject, verdict);
    return {
      id: submission.id,
      redirected,
      draft,
      outcome: verdict === 'unseen' || verdict === 'declined' ? undefined : verdict,
    };
  })();
  expectSwap(lost ? undefined : settled);
  await settled;
}

function watchTurbo(
  host: WriteHost,
  scripts: ScriptWrites,
  listen: (type: string, listener: (event: Event) => void) => void,
): void {
  const sent = new WeakMap<EventTarget, Press>();
  const take = ({ target }: Event): Press | undefined => {
    const press = target ? sent.get(target) : undefined;
    if (target) sent.delete(target);
    return press;
  };
  listen('turbo:submit-start', (event) => {
    const form = event.target;
    const button = turboOf(event).formSubmission?.submitter ?? null;
    scripts.take();
    if (!(form instanceof HTMLFormElement) || host.intent(form, button) !== 'write') return;
    const attempt = host.submissions.prepare(form, targetOf(form, button)?.href ?? location.href);
    sent.set(form, { attempt, sends: true });
    host.submissions.send(attempt);
  });
  listen('turbo:before-fetch-response', (event) => {
    const press = take(event);
    const { fetchResponse } = turboOf(event);
    if (!press || !fetchResponse) return;
    const { status, url, redirected, headers } = fetchResponse.response;
    // Turbo would show the gateway's error in the form's place.
    if (isGatewayFailure(status)) event.preventDefault();
    const replaces = !headers.get('content-type')?.includes('turbo-stream');
    const reply = {
      status,
      url: url || press.attempt.submission.url,
      redirected,
      refused: headers.has(REFUSED_HEADER),
      replaces,
    };
    void hear(host, press, reply, fetchResponse.responseHTML);
  });
  listen('turbo:submit-end', (event) => {
    // Without a result, another request has taken its place.
    const press = turboOf(event).success === false && take(event);
    if (press) host.submissions.settle(press.attempt, 'unconfirmed', true);
  });
}

function watchHtmx(
  host: WriteHost,
  scripts: ScriptWrites,
  listen: (type: string, listener: (event: Event) => void) => void,
): void {
  const writes = (event: Event): boolean => htmxOf(event).verb !== 'get';
  listen('htmx:beforeRequest', (event) => host.hushed() && writes(event) && event.preventDefault());
  listen('htmx:beforeSend', (event) => {
    const xhr = xhrOf(event);
    const press = xhr && writes(event) && scripts.take();
    if (!press) return;
    // This request is that button's own, which a script's need not be.
    press.sends ||= press.role === 'main';
    const { submission } = press.attempt;
    submission.url = resolveUrl(htmxOf(event).path, document.baseURI)?.href ?? submission.url;
    host.submissions.send(press.attempt);
    xhr.addEventListener('loadend', () => {
      const sentOn = xhr.getResponseHeader('hx-redirect');
      const url = (sentOn && resolveUrl(sentOn, location.href)?.href) || xhr.responseURL || submission.url;
      const reply = {
        ...{ status: xhr.status, url, redirected: !!sentOn || url !== withoutFragment(submission.url) },
        ...{ refused: !!xhr.getResponseHeader(REFUSED_HEADER), replaces: !!sentOn },
      };
      void hear(host, press, reply, sentOn ?? xhr.responseText);
    });
  });
}

/** Turbo and htmx send forms by script, and show the page all of the answer. */
export function watchFrameworks(host: WriteHost, scripts: ScriptWrites, signal: AbortSignal): void {
  for (const watch of [watchTurbo, watchHtmx])
    watch(host, scripts, (type, listener) => addEventListener(type, listener, { capture: true, signal }));
}
