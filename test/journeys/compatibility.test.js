import { engine, expect, journey, savedPaths, workerWith } from '../support/journey.js';
import { untilWiped } from './alice.js';

/** Every release, as `test/fixtures/record.js` recorded it. A fixture is never edited. */
const RELEASES = ['0.1.0', '0.1.1', '0.1.1-full', '0.1.2', '0.1.3', '0.1.4', '0.1.5', '0.2.0'];

/** Optional fields that a page of the same age does without. */
const DROPPED = ['failedWriteAt'];

/** Runs in the page, with the fixture's text. */
const DECODE = `(text) => JSON.parse(text.replaceAll('http://site.test', location.origin), (_, value) =>
  value?.$blobOfSpaces ? new Blob([' '.repeat(value.$blobOfSpaces)]) :
  value?.$bytes === undefined ? (value?.$infinity ? Infinity : value) : new TextEncoder().encode(value.$bytes).buffer)`;

const textOf = async (name) => (await fetch(new URL(`../fixtures/${name}.json`, import.meta.url))).text();

const pageWith = (prepend) => ({
  '/offline-mode/offline-mode.js': { file: 'dist/offline-mode.js', prepend: `{${prepend}}` },
});

async function install(decode, text, blobs, laterPart) {
  const { cookie = '', databases, cached, drafts } = eval(decode)(text);
  for (const pair of cookie.split('; ')) if (pair.startsWith('offline-mode')) document.cookie = pair;
  for (const { name, version, stores } of databases) {
    for (const { values } of blobs ? [] : stores)
      for (const [n, value] of values.entries())
        if (value instanceof Blob) values[n] = await value.arrayBuffer();
    const opening = indexedDB.open(name, version);
    opening.onupgradeneeded = () => {
      for (const { name: storeName, keyPath, indexes, keys, values } of stores) {
        const store = opening.result.createObjectStore(storeName, { keyPath });
        for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
        values.forEach((value, n) => store.put(value, keyPath ? undefined : keys[n]));
      }
    };
    await new Promise((resolve) => (opening.onsuccess = () => resolve(opening.result.close())));
  }
  // The script is no format, so it is today's, with its later part. An earlier release's script needed none.
  const isLater = ({ url }) => url.includes('-later.');
  const shelf = cached.find(isLater)?.cacheName ?? 'offline-mode-kit:/:later';
  await (await caches.open(shelf)).put(laterPart, await fetch(laterPart));
  for (const { cacheName, url, headers, body } of cached.filter((entry) => !isLater(entry))) {
    await (
      await caches.open(cacheName)
    ).put(url, body === null ? await fetch(url) : new Response(body, { headers }));
  }
  Object.assign(sessionStorage, drafts);
  await navigator.serviceWorker.register('/offline-mode-worker.js');
  await navigator.serviceWorker.ready;
}

/** Says all that the old page said, with fields and a call from the future added, and gives the worker's messages. */
async function replay(decode, text) {
  const { toWorker } = eval(decode)(text);
  const { serviceWorker } = navigator;
  await serviceWorker.register('/offline-mode-worker.js');
  const { active } = await serviceWorker.ready;
  const heard = [];
  const calls = toWorker.filter(({ type }) => type !== 'reply');
  for (const call of [...calls, { kit: calls[0].kit, type: 'fromTheFuture', id: 1 }]) {
    await new Promise((resolve) => {
      serviceWorker.onmessage = ({ data }) => {
        heard.push(data);
        if (data.type === 'describe')
          active.postMessage({
            ...toWorker.find(({ type, body }) => type === 'reply' && body?.user),
            id: data.id,
          });
        if (data.type === 'reply' && data.id === call.id) resolve();
      };
      active.postMessage({ ...call, future: true });
    });
  }
  return heard.map(({ type, error, body }) => ({
    type,
    error,
    fields: Object.keys(body ?? {}),
    body: type === 'reply' ? body : undefined,
  }));
}

for (const release of RELEASES) {
  describe(`release ${release}`, () => {
    let text, fixture;
    before(async () => {
      text = await textOf(release);
      fixture = JSON.parse(text);
    });

    it('stored pages, assets, data, templates, a deadline and a draft that all still open, until the next user', async () => {
      const then = `const now = Date.now; const gap = ${Date.now() - fixture.recordedAt}; Date.now = () => now() - gap;`;
      const { site, visitor, tab } = await journey({
        visit: ['/welcome'],
        routes: { ...workerWith(then), ...pageWith(then) },
      });
      const blobs = await engine.has('a blob in a database');
      await tab.eval(install, DECODE, text, blobs, await site.laterPart());
      await site.fail(502);
      // Where a worker cannot read the session cookie, the fallback page has to show it first.
      await tab.goto('/today', { ready: false });
      await tab.untilText('Page /today');
      await tab.ready();
      const { until } = fixture.toPage.findLast(({ type }) => type === 'snapshot').body.incident;
      expect(await tab.provider('state'))
        .to.include({ phase: 'recovering', until })
        .and.have.property('preloadedAt');
      expect(
        await tab.eval(() => [window.appRan, document.querySelector('#photo').naturalWidth]),
      ).to.deep.equal([true, 5]);
      expect(await tab.value('[name=client]')).to.equal('Ann');
      expect((await tab.fetch('/api/staff')).text).to.include('alice');
      const hasLinks = text.includes('/plan.txt');
      expect(await savedPaths(tab)).to.deep.equal([...(hasLinks ? ['/plan.txt'] : []), '/today', '/week']);
      expect(await tab.provider('search', 'SECRETS week')).to.have.nested.property('[0].title', 'Page /week');
      if (hasLinks) {
        await tab.until(() => frames[0].document.body.textContent === 'The widget');
        await tab.goto('/plan.txt');
        expect(await tab.text()).to.equal('The plan');
      }
      for (const [url, heading] of [
        ['/day/1', 'Day of alice'],
        ['/unseen', 'Sorry'],
      ]) {
        await tab.goto(url);
        expect(await tab.text('h1')).to.equal(heading);
      }
      if (text.includes('/api/large')) {
        expect(await tab.stored()).to.include(' '.repeat(300_000));
        await tab.goto('/');
        expect(await tab.text('h1')).to.equal('Page /today');
        expect((await tab.fetch('/api/large')).text).to.have.length(300_000);
      }

      await site.mend();
      await visitor.setUser('bob');
      await tab.goto('/bobs');
      await untilWiped(tab);
      expect(await savedPaths(tab)).to.deep.equal(['/bobs']);
    });

    it("has a page that today's worker understands, and answers with every field that it knew", async () => {
      const { tab } = await journey({ visit: ['/welcome'], routes: { '/plan.txt': { type: 'text/plain' } } });
      const heard = await tab.eval(replay, DECODE, text);
      expect(heard.filter(({ error }) => error)).to.deep.equal([]);
      expect(
        heard.find(({ body }) => Array.isArray(body)).body.map(({ url }) => new URL(url).pathname),
      ).to.include.members(['/today', '/week']);
      for (const { type, body } of fixture.toPage.filter((message) => message.type !== 'reply')) {
        expect(heard.findLast((message) => message.type === type).fields).to.include.members(
          Object.keys(body).filter((field) => !DROPPED.includes(field)),
        );
      }
    });
  });
}

it("every release has a worker that today's page understands", async () => {
  const snapshots = {};
  for (const release of RELEASES) {
    const { body } = JSON.parse(await textOf(release)).toPage.findLast(
      ({ type, body }) => type === 'snapshot' && body.incident.phase === 'incident',
    );
    snapshots[release] = { ...body, wakeAt: 9e15, hiddenWakeAt: 9e15, future: true };
  }
  // It plays the release that the page's query names.
  const old = `const snapshots = ${JSON.stringify(snapshots)};
    addEventListener('message', ({ data: { kit, id }, source }) => {
      source.postMessage({ kit, type: 'fromTheFuture' });
      source.postMessage({ kit, type: 'snapshot', body: snapshots[new URL(source.url).search.slice(1)] });
      source.postMessage({ kit, type: 'reply', id });
    });`;
  const { tab } = await journey({
    visit: [],
    routes: { '/offline-mode-worker.js': { type: 'text/javascript', body: old } },
  });
  for (const release of RELEASES) {
    await tab.goto(`/today?${release}`);
    expect(await tab.provider('state'), release).to.include({
      phase: 'incident',
      message: 'Back soon',
      worker: 'active',
    });
  }
});

it('the drafts of 0.1.1 open: every kind of field, and the text of a form that had been sent', async () => {
  const text = await textOf('0.1.1-drafts');
  const { body, recordedAt } = JSON.parse(text);
  const then = `const now = Date.now; Date.now = () => now() - ${Date.now() - recordedAt};`;
  const { tab } = await journey({ body, visit: ['/welcome'], routes: pageWith(then) });
  await tab.eval(
    (decode, text) => void Object.assign(sessionStorage, eval(decode)(text).drafts),
    DECODE,
    text,
  );
  await tab.goto('/refused');
  // What the server had then is unknown, so a value that it has now is not overwritten.
  expect(await tab.text('incident-banner'))
    .to.match(/Your version New Old.*Your version 2.*Your version Jo/)
    .and.include('Rich words');
  for (let choices = 3; choices; choices--) await tab.pressInBanner('choose');
  expect(
    await tab.eval(() => [...document.forms].map((form) => String(new URLSearchParams(new FormData(form))))),
  ).to.deep.equal(['client=Ann&note=New+Old&extras=wash&room=2&staff=Jo', 'comment=Hello']);
  await tab.goto('/sent');
  expect(await tab.text('incident-banner'))
    .to.include('may have been saved')
    .and.include('Client Jo');
});
