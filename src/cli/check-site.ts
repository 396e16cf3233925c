import { createHash } from 'node:crypto';
import { KIT } from '../core/channel.js';
import { PROVIDER_TAG } from '../core/protocol.js';
import { discard, readBody } from '../core/read-body.js';
import { checkCaching, get } from './http.js';
import type { Report } from './report.js';

const LARGEST_FILE = 10 * 1024 * 1024;
const JAVASCRIPT = /^(text|application)\/(x-)?(java|ecma)script\s*(;|$)/i;
const WORKER_URL = new RegExp(String.raw`<${PROVIDER_TAG}\s[^<>]*?\bworker-url\s*=\s*["']?([^"'\s>]+)`, 'i');
const PAGE_SCRIPT = /<script\s[^<>]*?\bsrc\s*=\s*["']?([^"'\s>]*offline-mode\.js[^"'\s>]*)/i;

const notServed = (url: string, status: number, otherwise = ''): string =>
  status >= 500
    ? `${url} answers ${status}, so the server is failing. Serve the file from the proxy, which outlasts the backend.`
    : `${url} answers ${status}. Run "offline-mode-kit init" on the public folder${otherwise}.`;

/** Checks the script that a page names, and gives where its provider says that the worker is. */
export async function checkPage(report: Report, page: Response): Promise<string> {
  const html = await readBody(page, LARGEST_FILE).then(
    (body) => body.text(),
    () => '',
  );
  const source = PAGE_SCRIPT.exec(html)?.[1];
  const script = source ? new URL(source, page.url) : undefined;
  // Only the servers that were named are asked.
  if (script?.origin === new URL(page.url).origin) {
    const response = await get(script.href, { redirect: 'manual' });
    discard(response);
    if (response.status >= 400) report.problem(notServed(script.href, response.status));
  }
  return WORKER_URL.exec(html)?.[1] ?? '/offline-mode-worker.js';
}

/** Checks how one server serves the worker, and gives the file's fingerprint. */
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
  const type = headers.get('content-type') ?? 'no type';
  if (!JAVASCRIPT.test(type))
    report.problem(
      `${url} is served as ${type}, which browsers refuse. Serve it with "Content-Type: text/javascript".`,
    );
  checkCaching(report, headers, url, 'no-cache');

  const code = await (await readBody(response, LARGEST_FILE)).text();
  const fingerprint = createHash('sha256').update(code).digest('hex').slice(0, 12);
  report.say(`Worker: ${url}, SHA-256 ${fingerprint}`);
  if (!code.includes(KIT))
    report.problem(`that file is not the kit's worker. Run "offline-mode-kit init" on the public folder.`);
  else if (!/["']fetch["']/.test(code))
    report.say('Note: it is the safety worker, so the kit is switched off.');
  return fingerprint;
}
