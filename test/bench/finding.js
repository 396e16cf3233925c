import { seeded } from '../fleet/fleet.js';
import { Contender, KIT } from './contenders.js';
import { median, race, rounded } from './measure.js';

const ALPHABETS = { English: 'etaoinshrdlcumwfgypb', Russian: 'оеаинтсрвлкмдпуяыьгз' };
const MENU = `<ul>${['Home', 'Clients', 'Invoices', 'Reports'].map((name) => `<li><a href="/">${name}</a>`).join('')}</ul>`;

/** Pages of 60 KB, from 20,000 made-up words of which a few are common. `wrap` puts markup round ten of them. */
function corpus(count, letters, wrap) {
  const random = seeded(14);
  const pick = (list, skew) => list[Math.floor(random() ** skew * list.length)];
  const words = Array.from({ length: 20_000 }, () =>
    Array.from({ length: 3 + random() * 7 }, () => pick(letters, 1.6)).join(''),
  );
  const pages = Array.from({ length: count }, (_, n) => {
    const parts = [
      `<meta charset="utf-8"><title>Client ${n}</title>${MENU}<p>+44 7700 900-${String(n).padStart(3, '0')}</p>`,
    ];
    for (let bytes = 0; bytes < 60_000; bytes += Buffer.byteLength(parts.at(-1)))
      parts.push(wrap(Array.from({ length: 10 }, () => pick(words, 3))));
    return parts.join('');
  });
  return { pages, words };
}

const PROSE = (words) => `<p>${words.join(' ')}</p>`;
const TABLE = (words) =>
  `<table><tr class="row">${words.map((word) => `<td class="cell">${word}</td>`).join('')}</tr></table>`;

async function enter({ tab }, attributes) {
  const layout = (...given) => KIT.layout(...given).replace('user="42"', `user="42" ${attributes}`);
  return Contender.enter(tab.page.browser(), { ...KIT, layout });
}

const timed = (tab, method, words) =>
  tab.eval(
    async (method, words) => {
      const started = performance.now();
      await document.querySelector('offline-mode-provider')[method](words);
      return performance.now() - started;
    },
    method,
    words,
  );

/** Runs in the page. Only fetches what the links lead to, two at a time as the kit does. */
async function fetchLinks() {
  const started = performance.now();
  const waiting = [...document.querySelectorAll('.ahead')];
  const work = async () => {
    while (waiting.length) await (await fetch(waiting.pop().href)).blob();
  };
  await Promise.all([work(), work()]);
  return performance.now() - started;
}

export async function preloadLinks({ 'no worker': plain, kit }, { rounds, latencies = [0, 50] }) {
  const rows = {};
  for (const count of [25, 500]) {
    const { pages } = corpus(count, ALPHABETS.English, TABLE);
    const list = pages.map((_, n) => `<li><a class="ahead" href="/client${n}">Client ${n}</a>`).join('');
    for (const latency of latencies) {
      const reader = await enter(kit, 'max-size="100" preload-links=".ahead" preload-delay="3600"');
      for (const contender of [plain, kit, reader]) {
        const { site } = contender;
        site.latency = latency;
        site.pages.set(
          '/list',
          `<link rel="stylesheet" href="/assets/0.css"><h1>Clients</h1><ul>${list}</ul>`,
        );
        pages.forEach((page, n) => site.pages.set(`/client${n}`, page));
        await contender.settle('list');
      }
      const fetching = await plain.tab.eval(fetchLinks);
      const saving = await timed(reader.tab, 'refresh');
      const { length } = await reader.tab.provider('saved');
      if (length !== count + 1) throw new Error(`Only ${length} of ${count + 1} pages were saved.`);
      const view = await race({ without: () => kit.view('list'), with: () => reader.view('list') }, rounds);
      rows[`${count} links, ${latency} ms`] = {
        'only fetching': rounded(fetching),
        saving: rounded(saving),
        'again, all fresh': rounded(await timed(reader.tab, 'refresh')),
        'view without the attribute': rounded(view.without),
        'view with it': rounded(view.with),
      };
      await reader.tab.provider('clear');
      await reader.close();
    }
  }
  return rows;
}

/** Saves pages through `preload-links`, and searches them. The first search is by a worker that was just stopped. */
export async function search({ kit }, { rounds }) {
  const rows = {};
  for (const [name, count, letters, wrap] of [
    ['20, tables', 20, ALPHABETS.English, TABLE],
    ['1,000, tables', 1000, ALPHABETS.English, TABLE],
    ['1,000, Russian prose', 1000, ALPHABETS.Russian, PROSE],
    ['1,000, English prose', 1000, ALPHABETS.English, PROSE],
  ]) {
    const reader = await enter(kit, 'max-size="100" preload-links=".ahead" preload-delay="3600"');
    const { site, tab } = reader;
    const { pages, words } = corpus(count, letters, wrap);
    // Half are on the list, and each of those leads to another.
    const link = (n) => `<a class="ahead" href="/client${n}"></a>`;
    pages.forEach((page, n) => site.pages.set(`/client${n}`, page + (n % 2 ? '' : link(n + 1))));
    site.pages.set('/list', pages.map((_, n) => (n % 2 ? '' : link(n))).join(''));
    await reader.settle('list');
    const saving = await timed(tab, 'refresh');
    const { length } = await tab.provider('search', '7700');
    if (length !== count) throw new Error(`Only ${length} of ${count} pages were saved.`);

    const times = async (query, before) => {
      const results = [];
      for (let round = 0; round < Math.min(rounds, 5); round++)
        results.push(await Promise.resolve(before?.()).then(() => timed(tab, 'search', query)));
      return rounded(median(results));
    };
    const row = {
      'saving, a page': rounded(saving / count),
      first: await times(words[9000], () => tab.stopWorker()),
    };
    const queries = {
      'rare word': words[19_000],
      'common word': words[0],
      'three words': [5, 900, 4000].map((place) => words[place]).join(' '),
      'one letter': letters[0],
      menu: 'invoices',
      phone: '7700900017',
    };
    for (const [kind, query] of Object.entries(queries)) row[kind] = await times(query);
    await tab.eval(async () =>
      caches.delete((await caches.keys()).find((cache) => cache.endsWith(':texts'))),
    );
    await tab.stopWorker();
    rows[name] = { ...row, 'first after an upgrade': rounded(await timed(tab, 'search', words[9000])) };
    await tab.provider('clear');
    await reader.close();
  }
  return rows;
}

/** Runs in the page. Tasks include styling and layout, and the browser reports only those over 50 ms. */
async function watchMarks(count) {
  const tasks = [];
  const observer = new PerformanceObserver((list) => tasks.push(...list.getEntries()));
  observer.observe({ type: 'longtask' });
  const started = performance.now();
  await document.querySelector('offline-mode-provider').check();
  while (document.querySelectorAll('[data-unsaved]').length !== count)
    await new Promise((resolve) => setTimeout(resolve, 25));
  const all = performance.now() - started;
  await new Promise((resolve) => requestIdleCallback(resolve));
  return {
    all,
    longest: Math.max(0, ...[...tasks, ...observer.takeRecords()].map(({ duration }) => duration)),
  };
}

export async function marks({ kit }, { rounds }) {
  const { site, tab } = kit;
  const rows = {};
  for (const count of [100, 10_000]) {
    const items = Array.from(
      { length: count },
      (_, n) => `<li><a href="/ticket/${n}?page=1">Ticket ${n}</a>`,
    );
    site.pages.set('/links', `<ul>${items.join('')}</ul>`);
    await kit.settle('links');
    const results = { marking: [], unmarking: [] };
    for (let round = 0; round < Math.min(rounds, 5); round++) {
      for (const [step, list] of Object.entries(results)) {
        site.available = step === 'unmarking';
        list.push(await tab.eval(watchMarks, site.available ? 0 : count));
      }
    }
    for (const [step, list] of Object.entries(results))
      rows[`${count} links, ${step}`] = {
        'in all': rounded(median(list.map(({ all }) => all))),
        'longest task': Math.max(...list.map(({ longest }) => longest)),
      };
  }
  return rows;
}
