import { readStatus } from '../core/checks.js';
import { DEFAULT_JITTER, type Strategy } from '../core/delays.js';
import { discard } from '../core/read-body.js';
import { checkCaching, get } from './http.js';
import type { Report } from './report.js';

const describeStrategy = (strategy: Strategy): string =>
  strategy.type === 'jitter'
    ? `jitter, within ${strategy.maxSeconds} s`
    : `exponential, within ${strategy.baseSeconds} s, doubling every ${strategy.stepSeconds} s of the incident up to ${strategy.capSeconds} s`;

/** Says what browsers make of a document, through the code that they run. */
export async function checkDocument(
  report: Report,
  response: Response,
  component: string | undefined,
): Promise<void> {
  const { verdict, format = '', problems } = await readStatus(response, component);
  if (verdict) {
    const { available, enabled, message, eta, strategy } = verdict;
    report.say(`Format: ${format}`);
    report.say(
      available
        ? 'Available: true, so there is no declared incident'
        : 'Available: false, so an incident is declared and pages are read-only',
    );
    if (enabled === false) report.say('Enabled: false, so the kit wipes its storage and switches itself off');
    for (const [tag, text] of Object.entries(message ?? {}))
      report.say(`Message${tag && ` (${tag})`}: ${text}`);
    if (eta !== undefined)
      report.say(`ETA: ${new Date(eta).toISOString()}${eta < Date.now() ? ', which is in the past' : ''}`);
    report.say(`Return: ${describeStrategy(strategy ?? DEFAULT_JITTER)}${strategy ? '' : ' (the default)'}`);
  } else {
    report.say('No verdict: browsers neither start nor end an incident on this.');
  }
  for (const problem of problems) report.problem(`${problem}.`);
}

/** Stands in for the site's origin, because some hosts answer with CORS headers only when asked from one. */
const SOME_ORIGIN = 'https://example.com';
const MOST_REDIRECTS = 20;

function checkCors(report: Report, { url, headers }: Response, origin: string | undefined): void {
  const allowed = headers.get('access-control-allow-origin');
  if (allowed === '*' || allowed === (origin ?? SOME_ORIGIN) || origin === new URL(url).origin) return;
  if (allowed && !origin && URL.canParse(allowed) && new URL(allowed).origin === allowed) {
    return report.say(`Note: CORS lets only ${allowed} read it.`);
  }
  report.problem(
    `CORS keeps ${origin ?? 'other origins'} from reading ${url}. Send "Access-Control-Allow-Origin: *", or name your site with --origin.`,
  );
}

/** Browsers check CORS at every hop of a redirect. */
export async function checkDocumentHeaders(
  report: Report,
  url: string,
  origin: string | undefined,
): Promise<void> {
  for (let hops = 0; hops <= MOST_REDIRECTS; hops++) {
    const response = await get(url, { headers: { origin: origin ?? SOME_ORIGIN }, redirect: 'manual' });
    discard(response);
    const next = response.status >= 300 && response.status < 400 && response.headers.get('location');
    if (!next) checkCaching(report, response.headers, 'the document', 'max-age=5');
    checkCors(report, response, origin);
    if (!next) return;
    url = new URL(next, url).href;
  }
}
