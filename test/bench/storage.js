// How fast preloaded data is stored and read, and whether many copies slow a page down.
import { Site } from '../support/site.js';
import { Visitor } from '../support/visitor.js';
import { race, rounded } from './measure.js';

const NEVER = { 'preload-delay': 3600, 'max-size': 500 };

/** About 300 bytes each. */
const records = (count) =>
  Array.from({ length: count }, (_, id) => ({
    id,
    client: `Client ${(id * 7919) % 100_003}`,
    phone: `+1 555 ${String((id * 31) % 1e7).padStart(7, '0')}`,
    starts: new Date(1.8e12 + id * 9e5).toISOString(),
    minutes: 15 * (1 + (id % 8)),
    staff: { id: id % 40, name: `Stylist ${id % 40}` },
    services: [id % 17, id % 23],
    paid: id % 3 === 0,
    price: (id % 900) / 4,
    note: Array.from({ length: 13 }, (_, word) =>
      ((id + 1) * (word + 7919) * 2654435761).toString(36).slice(0, 7),
    ).join(' '),
  }));

async function open(attributes, routes = {}) {
  const site = await Site.start({ attributes: { ...NEVER, ...attributes }, assetCache: 'max-age=3600' });
  for (const [path, reply] of Object.entries(routes)) site.route(path, reply);
  const visitor = await Visitor.arrive(site.origin(), { profile: true });
  await visitor.setUser('alice');
  const tab = await visitor.open('/today');
  return { site, tab, close: () => Promise.all([visitor.close(), site.close()]) };
}

/** Runs in the page. The plain way is what an application would write for itself: one array under one key. */
async function timed(way) {
  const done = (request, event = 'success') =>
    new Promise((resolve) => request.addEventListener(event, () => resolve(request.result)));
  const opening = indexedDB.open('plain');
  opening.onupgradeneeded = () => opening.result.createObjectStore('lists');
  const db = await done(opening);
  const text = way === 'parses' && (await (await fetch('/api/list')).text());
  const started = performance.now();
  if (way === 'parses') JSON.parse(text);
  if (way === 'delivers') await (await fetch('/api/list')).arrayBuffer();
  if (way === 'kit stores') await document.querySelector('offline-mode-provider').refresh();
  if (way === 'kit reads') await (await fetch('/api/list')).json();
  if (way === 'plain reads') await done(db.transaction('lists').objectStore('lists').get('list'));
  if (way === 'plain stores') {
    // Bypassed, so that the worker does not save it as well.
    const list = await (await fetch('/plain/list')).json();
    const transaction = db.transaction('lists', 'readwrite');
    transaction.objectStore('lists').put(list, 'list');
    await done(transaction, 'complete');
  }
  const elapsed = performance.now() - started;
  db.close();
  return elapsed;
}

async function data(count) {
  const reply = { type: 'application/json', body: JSON.stringify(records(count)) };
  const { site, tab, close } = await open(
    { preload: '/api/list', bypass: '/plain/*' },
    { '/api/list': reply, '/plain/list': reply },
  );
  const both = (verb) =>
    race({ kit: () => tab.eval(timed, `kit ${verb}`), plain: () => tab.eval(timed, `plain ${verb}`) }, 9);
  const stored = await both('stores');
  site.setStatus({ available: false });
  await tab.provider('check');
  await site.fail(502);
  const read = await both('reads');
  const parts = await race(
    { delivers: () => tab.eval(timed, 'delivers'), parses: () => tab.eval(timed, 'parses') },
    9,
  );
  await close();
  const steps = {
    store: stored,
    read,
    'read: the bytes alone': { ...read, kit: parts.delivers },
    'read: JSON.parse alone': { ...read, kit: parts.parses },
  };
  return Object.entries(steps).map(([step, { kit, plain }]) => ({
    records: count,
    'bytes each': Math.round(reply.body.length / count),
    step,
    'kit ms': rounded(kit),
    'plain ms': rounded(plain),
    'times faster': rounded(plain / kit),
  }));
}

async function filledWith(copies) {
  const browser = await open();
  for (let done = 0; done < copies; done += 1000) {
    const list = Array.from({ length: Math.min(1000, copies - done) }, (_, n) => `/page/${done + n}`);
    browser.site.configure({ attributes: { preload: list.join(' ') } });
    await browser.tab.goto('/today');
    await browser.tab.provider('refresh');
  }
  browser.site.configure({ attributes: { preload: null } });
  const { length } = await browser.tab.provider('saved');
  if (length < copies) throw new Error(`Only ${length} of ${copies} copies were saved.`);
  return browser;
}

async function manyCopies() {
  const browsers = { few: await filledWith(50), many: await filledWith(5000) };
  const view = (url) => (browser) => async (round) => {
    await browser.tab.goto(url(round), { ready: false });
    return browser.tab.eval(async () => {
      const provider = document.querySelector('offline-mode-provider');
      await provider.ready;
      return provider.state.savedAt
        ? performance.getEntriesByType('navigation')[0].loadEventStart
        : performance.now();
    });
  };
  const both = (contender) => race({ few: contender(browsers.few), many: contender(browsers.many) }, 41);
  const save = await both(view((round) => `/new/${round}`));
  for (const { site, tab } of Object.values(browsers)) {
    site.setStatus({ available: false });
    await tab.provider('check');
  }
  const serve = await both(view((round) => `/page/${round}`));
  for (const { close } of Object.values(browsers)) await close();
  return Object.entries({ 'load and save': save, serve }).map(([step, { few, many }]) => ({
    step,
    '50 copies ms': rounded(few),
    '5,000 copies ms': rounded(many),
    ratio: rounded(many / few),
  }));
}

console.table([...(await data(1000)), ...(await data(100_000))]);
console.table(await manyCopies());
