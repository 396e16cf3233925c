import { fc } from '../support/property.js';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const tab = fc.constantFrom(0, 0, 1);
const oneOf = fc.constantFrom;

let writes = 0;
const writing = () => ({ method: 'POST', headers: { 'x-write': String(++writes) } });

function type({ browser, witness }, n) {
  const page = browser.tabs[n];
  if (!page?.user) return;
  const text = `text of ${page.user} ${++writes}`;
  const { seen } = browser.server;
  seen.set(text, [text, /<textarea>(.*)<\/textarea>/.exec(page.html)[1]]);
  witness.typist.types(page, text);
  page.form.type(text);
}

async function save({ browser, witness }, n) {
  const page = browser.tabs[n];
  if (!page?.user || !page.form.value.includes(`of ${page.user} `)) return;
  const { value: text, readonly } = page.form;
  const before = {
    text,
    fault: browser.server.fault,
    watched: !readonly && browser.registered,
    calm: witness.calm,
  };
  const form = page.form.send();
  if (form) {
    await browser.clock.run(0, page.call('expectForm', form));
    const { method, headers } = writing();
    await browser.navigate(n, '/book', {
      method,
      body: text,
      headers: { ...headers, 'x-text': text, 'x-page': page.path },
    });
  }
  witness.typist.saved(page, { ...before, stayed: browser.tabs[n] === page });
}

function setFault({ browser, witness }, fault) {
  browser.server.fault = fault;
  witness.calm &&= !fault;
}

/** Each step is its weight, its arguments, and what it does. */
const STEPS = {
  view: [
    4,
    [tab, oneOf('a', 'a', 'b', 'preloaded')],
    ({ browser }, n, name) => browser.navigate(n, `/page/${name}`),
  ],
  fetch: [
    3,
    [tab, oneOf('staff', 'staff', 'rooms')],
    ({ browser }, n, name) => browser.tabs[n]?.user && browser.fetch(browser.tabs[n], `/api/${name}`),
  ],
  write: [
    3,
    [tab, oneOf('form', 'fetch')],
    ({ browser }, n, way) =>
      browser.tabs[n]?.user &&
      (way === 'form'
        ? browser.navigate(n, '/book', writing())
        : browser.fetch(browser.tabs[n], '/api/book', writing())),
  ],
  type: [3, [tab], type],
  save: [2, [tab], save],
  // What the server does is often first noticed by this.
  typeAndSave: [
    6,
    [tab, oneOf('as it is', 'as it is', 502, 500, 'after', 'after', 'refuse', 'hang', 'signed out')],
    (world, n, fault) => {
      type(world, n);
      if (fault === 'signed out') take(world, ['sessionChanges', '']);
      else if (fault !== 'as it is') setFault(world, fault);
      return save(world, n);
    },
  ],
  back: [
    3,
    [tab],
    ({ browser }, n) =>
      browser.history[n]?.startsWith('/page') &&
      browser.navigate(n, browser.history[n], undefined, 'history'),
  ],
  colleagueEdits: [2, [], ({ browser }) => browser.server.notes.set('/page/a', `colleague ${++writes}`)],
  preload: [
    2,
    [tab],
    ({ browser }, n) => browser.tabs[n]?.user && browser.clock.run(MINUTE, browser.tabs[n].call('refresh')),
  ],
  signIn: [
    2,
    [tab, oneOf('alice', 'bob')],
    async ({ browser, witness }, n, user) => {
      await browser.navigate(n, '/welcome');
      if (browser.tabs[n].status !== 200) return;
      witness.sessionEnded();
      await browser.navigate(n, '/session', { method: 'POST', headers: { 'x-user': user } });
      if (!browser.tabs[n].user) witness.signedInUnseen(user);
    },
  ],
  signOut: [
    1,
    [tab],
    ({ browser, witness }, n) => {
      witness.sessionEnded();
      witness.typist.signedOut();
      return browser.navigate(n, '/logout');
    },
  ],
  // By an expiry, or in another application: the browser gets no sign of it.
  sessionChanges: [
    1,
    [oneOf('', 'alice', 'bob')],
    ({ browser, witness }, user) => {
      browser.server.user = user;
      witness.sessionChangedUnseen();
    },
  ],
  switchTenant: [
    2,
    [tab, oneOf('north', 'south')],
    ({ browser }, n, tenant) => {
      if (browser.server.isDown) return undefined;
      browser.server.tenant = tenant;
      return browser.navigate(n, '/page/branch-' + ++writes);
    },
  ],
  status: [
    3,
    [oneOf('{"available": false}', '{"available": false}', '{"available": true}', '<html>', null)],
    ({ browser, witness }, text) => {
      browser.server.status = text;
      witness.calm &&= !text?.includes('false');
      return browser.clock.run(MINUTE);
    },
  ],
  serverFault: [5, [oneOf(502, 500, 404, 'hang', 'refuse', 'pool', undefined)], setFault],
  databaseStops: [
    2,
    [tab],
    async (world, n) => {
      const { browser, witness } = world;
      const wasCalm = witness.calm;
      setFault(world, 'database');
      await browser.navigate(n, '/page/a');
      await browser.clock.run(3000);
      if (wasCalm) witness.expectIncident(browser.tabs[n]);
    },
  ],
  // After one view, a slow site is held to all that a healthy one is.
  slowsDown: [
    2,
    [tab],
    async (world, n) => {
      const { browser, witness } = world;
      const learns = witness.calm && witness.mayLearn && !browser.server.fault;
      setFault(world, 'slow');
      await browser.navigate(n, '/page/a');
      await browser.clock.run(MINUTE / 2);
      witness.calm = learns;
    },
  ],
  allIsWell: [
    2,
    [],
    async ({ browser, witness }) => {
      Object.assign(browser.server, { fault: undefined, status: '{"available": true}' });
      // The longest wait for a probe, a poll and the return.
      await browser.clock.run(5 * MINUTE);
      witness.calm = true;
    },
  ],
  clockJumps: [
    2,
    [oneOf(-48 * HOUR, -HOUR, -MINUTE, MINUTE, HOUR, 48 * HOUR)],
    ({ browser, witness }, ms) => {
      browser.clock.offset += ms;
      witness.expire();
    },
  ],
  workerStops: [4, [], ({ browser }) => browser.stopWorker()],
  release: [1, [], ({ browser }) => browser.registered && browser.release()],
  browserRestarts: [
    1,
    [],
    ({ browser, witness }) => {
      browser.restart();
      if (!browser.attributes['max-age']) witness.sessionEnded();
    },
  ],
  storage: [
    3,
    [oneOf('full', 'denied', 'hung', 'evicted', undefined, undefined, undefined)],
    async ({ browser: { storage, clock }, witness }, fault) => {
      const hung = storage.fault === 'hung';
      if (fault) witness.storageFailed();
      if (fault === 'evicted') await storage.evict();
      else storage.fault = fault;
      // A write that hung holds up the next ones for that long.
      if (hung) await clock.run(MINUTE);
    },
  ],
};

const anyOf = (names) =>
  fc.oneof(
    ...names.map((name) => ({
      weight: STEPS[name][0],
      arbitrary: fc.tuple(fc.constant(name), ...STEPS[name][1]),
    })),
  );

/** Any of `acts`, and then a look at what came of it. */
const stepsOf = (acts, looks) =>
  fc.array(fc.tuple(anyOf(acts), anyOf(looks)), { maxLength: 10, size: 'max' }).map((pairs) => pairs.flat());

export const anySteps = stepsOf(Object.keys(STEPS), ['view', 'fetch']);

/** The steps that bear on typed text, which would be too thinly spread among all the others. */
export const writingSteps = stepsOf(
  'type save typeAndSave colleagueEdits allIsWell sessionChanges signIn serverFault workerStops browserRestarts'.split(
    ' ',
  ),
  ['view', 'back'],
);

/** Sequences that chance takes hundreds of runs to find. */
export const RARE = [
  [
    ['typeAndSave', 0, 'signed out'],
    ['signIn', 1, 'alice'],
  ],
  [
    ['serverFault', 404],
    ['typeAndSave', 0, 'as it is'],
    ['view', 0, 'a'],
  ],
  [
    ['signIn', 1, 'bob'],
    ['typeAndSave', 0, 500],
    ['back', 0],
  ],
  [
    ['typeAndSave', 1, 'after'],
    ['signIn', 0, 'alice'],
    ['allIsWell'],
    ['serverFault', 502],
    ['view', 0, 'a'],
  ],
];

export const take = (world, [name, ...args]) => STEPS[name][2](world, ...args);
