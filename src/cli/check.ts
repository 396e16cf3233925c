import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { causeOf } from '../core/problem.js';
import { checkPage, checkWorker } from './check-site.js';
import { checkDocument, checkDocumentHeaders } from './check-status.js';
import { get } from './http.js';
import { Report } from './report.js';

export interface CheckOptions {
  component: string | undefined;
  origin: string | undefined;
  workerUrl: string | undefined;
}

async function openFile(file: string): Promise<Response> {
  const found = await stat(file).catch(() => undefined);
  if (!found || found.isDirectory())
    throw new Error('there is no such file. A URL must start with http:// or https://.');
  return new Response(Readable.toWeb(createReadStream(file)) as ReadableStream);
}

/** Checks each target, prints what it finds, and resolves to whether all is well. */
export async function check(
  targets: string[],
  { component, origin, workerUrl }: CheckOptions,
): Promise<boolean> {
  const reports: Report[] = [];
  const documents: [Report, string][] = [];
  const sites: string[] = [];
  const fingerprints = new Set<string>();

  async function checkOne(report: Report, target: string): Promise<void> {
    if (!/^https?:\/\//i.test(target)) return checkDocument(report, await openFile(target), component);
    const { pathname } = new URL(target);
    const named = pathname.endsWith('.json');
    // A site's redirect may lead to another server, which is not the one to check.
    const response = await get(target, { redirect: named ? 'follow' : 'manual' });
    const text =
      pathname !== '/' &&
      /json|text\/plain|octet-stream/.test(response.headers.get('content-type') ?? '') &&
      !response.headers.has('location');
    if (!pathname.endsWith('.js') && (named || text)) {
      documents.push([report, target]);
      return checkDocument(report, response, component);
    }
    sites.push(new URL(target).origin);
    const inPage = await checkPage(report, response);
    const fingerprint = await checkWorker(
      report,
      new URL(pathname.endsWith('.js') ? target : (workerUrl ?? inPage), target).href,
    );
    if (fingerprint) fingerprints.add(fingerprint);
  }

  for (const target of targets) {
    const report = new Report(target);
    reports.push(report);
    await checkOne(report, target).catch((error: unknown) => report.problem(causeOf(error)));
  }
  for (const [report, url] of documents) {
    const reader = origin ?? sites.find((site) => url.startsWith(`${site}/`)) ?? sites[0];
    await checkDocumentHeaders(report, url, reader).catch((error: unknown) => report.problem(causeOf(error)));
  }
  if (fingerprints.size > 1) {
    const report = new Report('All servers');
    report.problem(
      'they serve different workers, so browsers keep switching between them. Finish the rollout, or deploy the same file to each.',
    );
    reports.push(report);
  }
  const ok = reports.every((report) => report.ok);
  console.log([...reports, ok ? 'All is well.' : 'Something needs fixing.'].join('\n\n'));
  return ok;
}
