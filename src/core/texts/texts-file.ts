import { causeOf } from '../problem.js';
import { discard, readBody } from '../read-body.js';
import { HOUR, MINUTE, SECOND } from '../time.js';
import { parseTexts } from './parse-texts.js';
import type { Catalogue } from './translations.js';

/** A file of texts, as it is stored. */
export interface TextsFile {
  url: string;
  readAt: number;
  /** Its valid texts. They stay unparsed, so that they do not slow a worker's start. */
  json?: string | undefined;
  problem?: string | undefined;
}

const LARGEST_FILE = 200_000;
const MOST_FAULTS = 5;

export const catalogueIn = (file: TextsFile | undefined): Catalogue =>
  JSON.parse(file?.json ?? '{}') as Catalogue;

/** One with a problem is read again sooner, so that its mending shows. */
export const isDue = (file: TextsFile | undefined, now: number): boolean =>
  !file || Math.abs(now - file.readAt) >= (file.problem ? MINUTE : HOUR);

/** Without credentials and past the HTTP cache, so that it holds nothing of any user's. */
async function download(url: string, timeout: number): Promise<string> {
  const signal = AbortSignal.timeout(Math.max(timeout, 3 * SECOND));
  const response = await fetch(url, { cache: 'no-store', credentials: 'omit', redirect: 'manual', signal });
  if (response.ok) return (await readBody(response, LARGEST_FILE)).text();
  discard(response);
  throw new Error(`without cookies, it ${response.status ? `answered ${response.status}` : 'redirects'}`);
}

/** Never rejects. A file that cannot be read keeps the texts that it had `earlier`. */
export async function readTexts(url: string, timeout: number, earlier?: TextsFile): Promise<TextsFile> {
  const file = { url, readAt: Date.now() };
  try {
    const { catalogue, faults } = parseTexts(await download(url, timeout));
    const more = faults.splice(MOST_FAULTS).length;
    if (more) faults.push(`and ${more} more`);
    const problem = faults.length ? `Some texts at ${url} are ignored: ${faults.join('; ')}.` : undefined;
    return { ...file, json: JSON.stringify(catalogue), problem };
  } catch (error) {
    const problem = `The texts at ${url} could not be read: ${causeOf(error)}.`;
    return { ...file, json: earlier?.json, problem };
  }
}
