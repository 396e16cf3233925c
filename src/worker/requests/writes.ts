import { isSafari } from '../../core/engine.js';
import { matchesUrl } from '../../core/patterns.js';
import { REFUSED_HEADER } from '../../core/protocol.js';
import { SECOND } from '../../core/time.js';
import { channel } from '../documents/channel.js';
import * as documents from '../documents/documents.js';
import type { OpenDocument } from '../documents/open-document.js';
import * as incidents from '../incidents/incidents.js';
import { insistsOnWrites } from '../incidents/insistence.js';
import { fieldsOf } from '../platform/form-fields.js';
import { isOwn, PATIENCE } from '../platform/scope.js';
import { decline, handBack } from '../quirks/no-late-decline.js';
import * as endings from '../session/endings.js';
import * as signOuts from '../session/sign-outs.js';
import * as site from '../site/site.js';
import { textOf } from '../site/texts.js';
import { expectForm, isAuthentic, waitForForm, type AnnouncedForm } from '../submissions/expected-forms.js';
import { keepPage, passOn } from '../submissions/pass-on.js';
import { beginTrail } from '../submissions/trails.js';
import { answerSignOut } from './sign-outs.js';
import { watchWrite } from './watch-write.js';

interface Write {
  /** What its page has said of it. */
  form: AnnouncedForm | undefined;
  /** Its page, if the kit looks after that. */
  source: OpenDocument | undefined;
  readonly: boolean;
  handedBack: boolean;
}

/** Takes an announced form, a sign-out, and a write from a read-only page. Any other is only watched. */
export function answerWrite(event: FetchEvent, write: Write): Promise<Response> | undefined {
  const { request } = event;
  const { form, source, readonly } = write;
  const open = request.mode === 'navigate' && !write.handedBack;
  const isOurs = form ? form.passOn : signOuts.looksLikeOne(request) || mayBeAnnounced(event, source);
  if (readonly || (open && isOurs)) return take(event, write);
  event.waitUntil(watch(event, form));
  return undefined;
}

/** A page announces its form before sending it, but the two take different ways here, most of all to a sleeping worker. */
function mayBeAnnounced({ request, clientId }: FetchEvent, source: OpenDocument | undefined): boolean {
  if (request.mode !== 'navigate' || !(clientId || isOwn(request.referrer)) || isSafari()) return false;
  return (
    !site.isLoaded ||
    (!!source?.shown && !source.shown.silent && !matchesUrl(site.settings.bypass, new URL(request.url)))
  );
}

async function watch(event: FetchEvent, form: AnnouncedForm | undefined): Promise<void> {
  const finish = watchWrite(event, form);
  const result = documents.get(event.resultingClientId);
  const fields = await fieldsOf(event.request);
  await site.loaded;
  if (!form && (await signOuts.begins(event, fields))) signOuts.watch(event, result);
  else await finish(fields);
}

async function take(event: FetchEvent, { form: early, readonly }: Write): Promise<Response> {
  const { request } = event;
  const fields = await fieldsOf(request);
  if (!early && (await signOuts.begins(event, fields))) return answerSignOut(event);
  await site.loadedOrLate;
  const waits = !readonly && mayBeAnnounced(event, documents.sourceOf(event));
  const form = early ?? (await waitForForm(request, waits ? PATIENCE : 0));
  if (site.isDormant() || (form?.passOn && !(await isAuthentic(form, request)))) return decline(request);

  const source = form ? documents.get(form.client.id) : documents.sourceOf(event);
  // A hidden tab asks for no checks, so its incident may be long over.
  const isDown = async (): Promise<boolean> =>
    !insistsOnWrites(source?.id) && (await incidents.stillDown(!!form));
  if ((form || readonly) && (source?.isCopy || (await isDown()))) return refuse(event, form);
  if (request.mode === 'navigate' && !form?.passOn) {
    // It comes again, and is watched then.
    if (form) expectForm(form, form.client);
    return handBack(request);
  }
  event.waitUntil(watchWrite(event, form)(fields));
  if (!form) return fetch(request);
  const response = await passOn(event, beginTrail(event, form));
  const result = documents.get(event.resultingClientId);
  if (result && response.status !== 307) endings.follow(event, result, response);
  return response;
}

async function refuse(event: FetchEvent, form: AnnouncedForm | undefined): Promise<Response> {
  const { url, mode } = event.request;
  // A page of 0.1 gives its form no id.
  if (form?.id) return keepPage(beginTrail(event, form), 'not sent');
  // A frame without the provider has no banner of its own.
  const host =
    documents.sourceOf(event)?.shown?.silent &&
    (await documents.present()).find(([{ visibilityState }]) => visibilityState === 'visible')?.[0];
  const client = form?.client ?? (host || (await documents.senderOf(event)));
  if (client) channel.tell(client, 'blocked', { byScript: mode !== 'navigate', url });
  if (mode === 'navigate') return keepPage(undefined, 'not sent');
  const { until, eta } = incidents.monitor.incident;
  const wait = (until ?? eta ?? 0) - Date.now();
  const detail = textOf('refused');
  const headers = {
    'content-type': 'application/problem+json',
    'retry-after': String(Math.ceil((wait > 0 ? wait : site.settings.pollInterval) / SECOND)),
    [REFUSED_HEADER]: '1',
  };
  return Response.json({ title: 'Service Unavailable', status: 503, detail }, { status: 503, headers });
}
