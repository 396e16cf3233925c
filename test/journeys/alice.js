import { expect, journey, until } from '../support/journey.js';
import { readStorage } from '../support/read-storage.js';

const REPORT = ({ user }) => ({ type: 'text/plain', body: `report for ${user} `, repeat: 20_000 });

const STORED = {
  'a stored page': /Secrets of <b id="who">alice/,
  'stored data': /"user":"alice"}/,
  'a stored report': /report for alice/,
  'a stored image': /<!--alice/,
};

const storedOfAlice = async (tab) => {
  const stored = await tab.stored();
  return Object.keys(STORED).filter((name) => STORED[name].test(stored));
};

/** Has Alice save two pages, data and an image. Only the first page has the image, so no later view touches it. */
export async function browse(site, tab, head = '') {
  const origin = await site.origin();
  await site.route('/api/report', REPORT);
  await site.configure({ head: `${head}<img alt="" src="/photo.svg">` });
  await tab.goto(`${origin}/rooms`);
  await site.configure({ head });
  await tab.goto(`${origin}/today`);
  await tab.eval(async () => {
    await Promise.all(['/api/staff', '/api/report'].map(async (url) => (await fetch(url)).text()));
  });
  await until(async () => (await storedOfAlice(tab)).length === 4, 'her copies');
}

export async function aliceBrowsed(options = {}) {
  const trip = await journey({ ...options, visit: [] });
  await browse(trip.site, trip.tab, options.head);
  return trip;
}

/** The worker's own records, which are far cheaper to poll than all that is stored. */
async function workerState(tab) {
  const read = async ({ records }) => {
    const name = 'offline-mode-kit:/';
    const exists = (await indexedDB.databases()).some((database) => database.name === name);
    return JSON.stringify(exists ? await records(name, 'getAll') : []);
  };
  return tab.eval(`() => (${readStorage})(${read})`);
}

const ownerIn = async (tab) => JSON.parse(await workerState(tab)).find((record) => record?.epoch) ?? {};

export const untilState = (tab, pattern) =>
  until(async () => pattern.test(await workerState(tab)), `${pattern} in the worker's state`);

/** Searches everything only once the worker no longer takes her for the owner. */
export async function untilWiped(tab) {
  await until(async () => (await ownerIn(tab)).user !== 'alice', 'the end of her ownership');
  await until(async () => !(await storedOfAlice(tab)).length, 'the wipe');
}

/** The worker's own word on whether it has a doubt, which nothing shows until an outage. */
export const untilWithheld = (tab, withheld = true) =>
  until(
    async () => (await workerState(tab)).includes('"withheld":true') === withheld,
    withheld ? 'a doubt' : 'the end of the doubt',
  );

/** The worker's questions about the session. */
export const questions = (site) => site.preloads();

/** Waits for a question, and for the answer to have lifted the doubt. */
export async function untilConfirmed(site, tab) {
  await until(async () => (await questions(site)).length, 'a question');
  await untilWithheld(tab, false);
}

/** What of Alice's an outage shows, and what storage holds. */
export async function reachableOfAlice(site, tab) {
  // An error page changes no owner. As it names her, it gets her data and images if anything does.
  const origin = await site.origin();
  await site.mend();
  await site.route('/hers', {
    status: 404,
    page: { user: '', assets: false, attributes: { user: 'alice' } },
  });
  await tab.goto(`${origin}/hers`);
  await site.fail(502);
  const shown = { data: (await tab.fetch('/api/staff')).text.includes('alice') };
  await tab.until(() => document.querySelector('offline-mode-provider').state.readonly);
  shown['an image'] = (await tab.image('/photo.svg?utm_again')) === 'alice'.length;
  // Without its copy this is the fallback page, which lists any other that could be opened.
  await tab.goto(`${origin}/rooms`);
  shown['a page'] = /alice|Page \/(rooms|today)/.test(await tab.text());
  return [...Object.keys(shown).filter((name) => shown[name]), ...(await storedOfAlice(tab))];
}

export async function expectNothingOfAlice(site, tab) {
  await untilWiped(tab);
  expect(await reachableOfAlice(site, tab)).to.deep.equal([]);
}

export async function expectAllOfAlice(site, tab) {
  expect(await reachableOfAlice(site, tab)).to.deep.equal([
    'data',
    'an image',
    'a page',
    ...Object.keys(STORED),
  ]);
  expect(await tab.text('h1')).to.equal('Page /rooms');
}

export async function expectNotServed(site, tab) {
  await site.fail(502);
  expect(await tab.goto(`${await site.origin()}/today`)).to.equal(503);
  expect(await tab.text()).not.to.include('Page /');
}

export async function signIn(tab, user) {
  await tab.type('[name=user]', user);
  await tab.follow('button');
}
