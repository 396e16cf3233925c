import { createHash } from 'node:crypto';
import { KIT } from '../core/channel.js';
import { laterFileIn, placesOf } from '../core/later-file.js';
import { PROVIDER_TAG } from '../core/protocol.js';
import { discard, readBody } from '../core/read-body.js';
import { hasKitsName } from '../core/standing.js';
import { resolveUrl } from '../core/url-key.js';
import { checkCaching, get } from './http.js';
import { importsIn } from './imports.js';
import type { Report } from './report.js';

const LARGEST_FILE = 10 * 1024 * 1024;
const JAVASCRIPT = /^(text|application)\/(x-)?(java|ecma)script\s*(;|$)/i;
const WORKER_URL = new RegExp(String.raw`<${PROVIDER_TAG}\s[^<>]*?\bworker-url\s*=\s*["']?([^"'\s>]+)`, 'i');
const PAGE_SCRIPT = /<script\s[^<>]*?\bsrc\s*=\s*["']?([^"'\s>]*offline-mode\.js[^"'\s>]*)/i;

const notServed = (url: string, status: number, otherwise = ''): string =>
  status >= 500
    ? `${url} answers ${status}, so the server is failing. Serve the file from the proxy, which outlasts the backend.`
    : `${url} answers ${status}. Run "offline-mode-kit init" on the public folder${otherwise}.`;

const codeOf = async (response: Response): Promise<string> => (await readBody(response, LARGEST_FILE)).text();

/** Checks the page's script, and its later part wherever a browser would look for that. */
async function checkScript(report: Report, url: string, workerUrl: string): Promise<void> {
  const response = await get(url, { redirect: 'manual' });
  const file = laterFileIn(await codeOf(response));
  if (response.status >= 400) return report.problem(notServed(url, response.status));
  let problem: string | undefined;
  for (const place of file ? placesOf(file, url, workerUrl) : []) {
    const later = await get(place, { redirect: 'manual' });
    discard(later);
    if (later.ok && JAVASCRIPT.test(later.headers.get('content-type') ?? '')) return;
    problem ??= later.ok
      ? `${place} is not served as JavaScript. Serve the file itself there, with "Content-Type: text/javascript".`
      : notServed(place, later.status, ', and deploy all that it writes');
  }
  if (problem) report.problem(problem);
}

/** Checks the script that a page names, and gives where its provider says that the worker is. */
export async function checkPage(report: Report, page: Response): Promise<string> {
  const html = await codeOf(page).catch(() => '');
  const workerUrl = WORKER_URL.exec(html)?.[1] ?? '/offline-mode-worker.js';
  const { origin } = new URL(page.url);
  // Only the servers that were named are asked.
  const own = (reference?: string): string | undefined => {
    const url = reference ? resolveUrl(reference, page.url) : undefined;
    return url?.origin === origin ? url.href : undefined;
  };
  const script = own(PAGE_SCRIPT.exec(html)?.[1]);
  if (script) await checkScript(report, script, own(workerUrl) ?? '');
  return workerUrl;
}

/** A site's worker may name the kit too, but only the kit builds the name of its storage. */
const isKit = (code: string): boolean => code.includes(`${KIT}:\${`);

function checkHeaders(report: Report, { url, headers }: Response): void {
  const type = headers.get('content-type') ?? 'no type';
  if (!JAVASCRIPT.test(type))
    report.problem(
      `${url} is served as ${type}, which browsers refuse. Serve it with "Content-Type: text/javascript".`,
    );
  checkCaching(report, headers, url, 'no-cache');
}

/** Finds and checks the kit among the scripts that a site's own worker imports, and gives its code. */
async function checkImports(report: Report, code: string, worker: string): Promise<string | undefined> {
  const imports = importsIn(code, worker);
  const isOwn = (url: string): boolean => new URL(url).origin === new URL(worker).origin;
  // Only the servers that were named are asked.
  for (const url of imports.filter(isOwn)) {
    const response = await get(url);
    const imported = await codeOf(response);
    if (!response.ok && hasKitsName(url)) {
      report.problem(notServed(url, response.status));
      return undefined;
    }
    if (!isKit(imported)) continue;
    report.say(`It imports the kit from ${url}`);
    checkHeaders(report, response);
    if (!response.headers.has('cache-control') && response.headers.has('last-modified'))
      report.problem(
        `browsers may keep an imported script that has no Cache-Control for a day, so a release or the safety worker would arrive late. Serve ${url} with "Cache-Control: no-cache".`,
      );
    return imported;
  }
  const elsewhere = imports.find((url) => !isOwn(url) && hasKitsName(url));
  if (elsewhere) report.say(`Note: it imports the kit from ${elsewhere}. Check that URL too.`);
  else
    report.problem(
      `that file is not the kit's worker, and does not import it by a plain URL. Run "offline-mode-kit init" on the public folder, and if the worker is the site's own, add importScripts('/offline-mode-worker.js') to it.`,
    );
  return undefined;
}

/** Checks how one server serves the worker, and gives the fingerprint of the file and of the kit in it. */
export async function checkWorker(report: Report, url: string): Promise<string | undefined> {
  const response = await get(url, { redirect: 'manual', headers: { 'service-worker': 'script' } });
  const { status, headers } = response;
  if (status !== 200) {
    discard(response);
    const location = headers.get('location');
    report.problem(
      location
        ? `${url} redirects to ${location}, and browsers follow no redirect for a worker. Serve the file itself there, without sign-in.`
        : notServed(url, status, ', or give --worker-url'),
    );
    return undefined;
  }
  checkHeaders(report, response);

  const code = await codeOf(response);
  const fingerprintOf = (text: string): string =>
    createHash('sha256').update(text).digest('hex').slice(0, 12);
  report.say(`Worker: ${url}, SHA-256 ${fingerprintOf(code)}`);
  const kit = isKit(code) ? code : await checkImports(report, code, url);
  if (kit && !/["']fetch["']/.test(kit))
    report.say('Note: it is the safety worker, so the kit is switched off.');
  return fingerprintOf(code + (kit ?? ''));
}
