import { setTimeout as sleep } from 'node:timers/promises';
import { race, rounded } from './measure.js';
import { PAGES } from './site.js';

const each = (contenders, measure) =>
  Object.fromEntries(Object.entries(contenders).map(([name, contender]) => [name, () => measure(contender)]));

const row = (medians) => Object.fromEntries(Object.entries(medians).map(([name, ms]) => [name, rounded(ms)]));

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

export async function healthy(contenders, options) {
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
        'kit ÷ stock': rounded(ms.kit / ms.stock),
      };
    }
  }
  return rows;
}

export async function outages({ stock, tuned, kit, 'kit again': again }, options) {
  const contenders = { stock, tuned, kit, 'kit again': again };
  const rows = {};
  async function measure(title, rounds, viewOf) {
    const ms = await race(each(contenders, viewOf), rounds);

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
    await prepare(contenders, condition);
    await measure(`${name}, hung, first view`, 3, async (contender) => {
      await contender.settle(page);
      // Trouble prompts a status check only once in five seconds.
      await sleep(contender.isKit ? Math.max(0, (contender.troubledAt ?? 0) + 5000 - Date.now()) : 0);
      Object.assign(contender.site, { fault: 'hang', available: false });
      const ms = await contender.view(page);
      contender.troubledAt = Date.now();
      return ms;
    });
    for (const worker of ['warm', 'cold'])
      await measure(`${name}, hung, later, ${worker}`, 3, (contender) => view(contender, page, worker));

    await prepare(contenders, condition);
    for (const { site } of Object.values(contenders)) site.fault = 503;
    await measure(`${name}, 503`, options.rounds, (contender) => contender.view(page));
  }
  return rows;
}

export async function fetches(contenders, options) {
  const rows = {};
  for (const condition of conditions({ ...options, pages: ['tiny'] })) {
    await prepare(contenders, condition);
    for (const [size, bytes] of [
      ['10 KB', 1e4],
      ['10 MB', 1e7],
    ]) {
      const file = ['application/json', 'no-store', Buffer.from(JSON.stringify('x'.repeat(bytes)))];
      for (const { site } of Object.values(contenders)) site.files.set('/data', file);
      for (const part of ['first byte', 'whole']) {
        const time = ({ tab }) =>
          tab.eval(async (part) => {
            const started = performance.now();
            const response = await fetch('/data');
            const reader = response.body.getReader();
            await reader.read();
            const first = performance.now();
            while (!(await reader.read()).done);
            return (part === 'whole' ? performance.now() : first) - started;
          }, part);
        // The pause lets a copy be written, so that it does not count against the next contender.
        const ms = await race(
          each(contenders, (contender) => time(contender).finally(() => sleep(30 + bytes / 2e4))),
          options.rounds,
        );
        rows[`${size}, ${condition.latency} ms, ${part}`] = {
          ...row(ms),
          'kit − no worker': rounded(ms.kit - ms['no worker']),
        };
      }
    }
  }
  return rows;
}
