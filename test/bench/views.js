import { setTimeout as sleep } from 'node:timers/promises';
import { each, laps, medians, race, rounded, row } from './measure.js';
import { PAGES } from './site.js';

async function view(contender, page, worker) {
  if (worker === 'cold' && contender.hasWorker) await contender.tab.stopWorker();
  return contender.view(page);
}

function* conditions({ pages = Object.keys(PAGES), latencies = [0, 50] }) {
  for (const page of pages) for (const latency of latencies) yield { page, latency };
}

async function prepare(contenders, { page, latency }) {
  for (const contender of Object.values(contenders)) {
    contender.site.latency = latency;
    await contender.settle(page);
  }
}

const only = (contenders, ...names) => Object.fromEntries(names.map((name) => [name, contenders[name]]));

export async function healthy(all, options) {
  const contenders = only(all, 'no worker', 'floor', 'stock', 'tuned', 'kit', 'kit again');
  const rows = {};
  for (const condition of conditions(options)) {
    const { page, latency } = condition;
    await prepare(contenders, condition);
    for (const worker of ['warm', 'cold']) {
      const ms = await race(
        each(contenders, (contender) => view(contender, page, worker)),
        options.rounds,
      );
      rows[`${page}, ${latency} ms, ${worker}`] = {
        ...row(ms),
        'kit ÷ no worker': rounded(ms.kit / ms['no worker']),
        'floor ÷ no worker': rounded(ms.floor / ms['no worker']),
        'kit ÷ stock': rounded(ms.kit / ms.stock),
        'floor ÷ stock': rounded(ms.floor / ms.stock),
      };
    }
  }
  return rows;
}

export async function outages(all, options) {
  const contenders = only(all, 'stock', 'tuned', 'kit', 'kit again');
  const { stock, tuned, kit } = contenders;
  const rows = {};
  async function measure(title, page, rounds, viewOf) {
    // The same page from a healthy server with no worker: no copy can be shown much sooner than that.
    const ms = await race(
      { ...each(contenders, viewOf), healthy: () => all['no worker'].view(page) },
      rounds,
    );
    rows[title] = {
      ...row(ms),
      'stock ÷ kit': rounded(ms.stock / ms.kit),
      'tuned ÷ kit': rounded(ms.tuned / ms.kit),
      // Probes go by the clock, and not by the view.
      requests: [stock, tuned, kit]
        .map(({ site }) => site.requests.filter((line) => line.startsWith('GET')).length)
        .join(' '),
    };
  }

  for (const condition of conditions(options)) {
    const { page, latency } = condition;
    const name = `${page}, ${latency} ms`;
    await prepare(only(all, 'no worker'), { page, latency: 0 });
    await prepare(contenders, condition);
    await measure(`${name}, hung, first view`, page, 3, async (contender) => {
      await contender.settle(page);
      // Trouble prompts a status check only once in five seconds.
      await sleep(contender.isKit ? Math.max(0, (contender.troubledAt ?? 0) + 5000 - Date.now()) : 0);
      Object.assign(contender.site, { fault: 'hang', available: false });
      const ms = await contender.view(page);
      contender.troubledAt = Date.now();
      return ms;
    });
    for (const worker of ['warm', 'cold'])
      await measure(`${name}, hung, later, ${worker}`, page, 5, (contender) => view(contender, page, worker));

    await prepare(contenders, condition);
    for (const { site } of Object.values(contenders)) site.fault = 503;
    await measure(`${name}, 503`, page, options.rounds, (contender) => contender.view(page));
  }
  return rows;
}

/** Runs in the page. */
async function timeFetch() {
  const started = performance.now();
  const reader = (await fetch('/data')).body.getReader();
  await reader.read();
  const first = performance.now() - started;
  while (!(await reader.read()).done);
  return { first, whole: performance.now() - started };
}

const TRANSFERS = {
  '10 KB': { bytes: 1e4 },
  '10 MB': { bytes: 1e7 },
  '10 MB at 1 Gbit/s': { bytes: 1e7, bitsPerSecond: 1e9 },
};

export async function fetches(all, options) {
  const contenders = only(all, 'no worker', 'clone only', 'floor', 'stock', 'kit', 'kit again');
  const rows = {};
  for (const condition of conditions({ ...options, pages: ['tiny'] })) {
    await prepare(contenders, condition);
    for (const [name, { bytes, bitsPerSecond }] of Object.entries(TRANSFERS)) {
      const body = Buffer.from(JSON.stringify('x'.repeat(bytes)));
      for (const { site } of Object.values(contenders))
        site.files.set('/data', ['application/json', 'no-store', body, bitsPerSecond]);
      // The pause lets a copy be written, so that it does not count against the next contender.
      const times = await laps(
        each(contenders, ({ tab }) => tab.eval(timeFetch).finally(() => sleep(30 + bytes / 4e4))),
        options.rounds,
      );
      for (const part of ['first', 'whole']) {
        const ms = medians(times, (time) => time[part]);
        rows[`${name}, ${condition.latency} ms, ${part}`] = {
          ...row(ms),
          'kit − no worker': rounded(ms.kit - ms['no worker']),
        };
      }
    }
  }
  return rows;
}
