import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { chromium } from '../support/engines/chromium.js';
import { Contender, everyContender } from './contenders.js';
import { downloads } from './downloads.js';
import { marks, preloadLinks, search } from './finding.js';
import { longDay, longTasks } from './page-script.js';
import { redmine } from './redmine.js';
import { PAGES } from './site.js';
import { sizes } from './sizes.js';
import { fetches, healthy, outages } from './views.js';
import { writes } from './writes.js';

const PARTS = {
  healthy,
  outages,
  fetches,
  downloads,
  writes,
  preloadLinks,
  search,
  marks,
  redmine,
  longTasks,
  longDay,
  sizes,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    page: { type: 'string', multiple: true },
    latency: { type: 'string', multiple: true },
    rounds: { type: 'string', default: '15' },
  },
});
const options = { pages: values.page, latencies: values.latency?.map(Number), rounds: Number(values.rounds) };
const parts = positionals.length ? positionals : Object.keys(PARTS);
if (!parts.every((part) => part in PARTS)) throw new Error(`The parts are ${Object.keys(PARTS).join(', ')}.`);
if (values.page?.some((page) => !(page in PAGES)))
  throw new Error(`The pages are ${Object.keys(PAGES).join(', ')}.`);

// The debugger's network log would copy every response, which no visitor's browser does.
const browser = await chromium.launch({ networkEnabled: false });
const contenders = {};
try {
  for (const [name, setUp] of Object.entries(await everyContender()))
    contenders[name] = await Contender.enter(browser, setUp);
  console.log(
    `${await browser.version()}, ${cpus().length} × ${cpus()[0].model}. Medians in ms; NaN is a page that is not whole.`,
  );
  for (const part of parts) {
    console.log(part);
    console.table(await PARTS[part](contenders, options));
  }
} finally {
  await Promise.all(Object.values(contenders).map((contender) => contender.close()));
  await browser.close();
}
