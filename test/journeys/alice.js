import { expect, journeyWithAssets as journey, until } from '../support/journey.js';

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

/** Alice has pages, data and an image saved. */
export async function aliceBrowsed({ routes, ...options } = {}) {
  const trip = await journey({
    visit: ['/rooms', '/today'],
    routes: { '/api/report': REPORT, ...routes },
    ...options,
  });
  await Promise.all(
    ['/api/staff', '/api/report'].map((url) =>
      trip.tab.eval(
        (url) =>
          fetch(url)
            .then((response) => response.text())
            .then(() => {}),
        url,
      ),
    ),
  );
  await until(async () => (await storedOfAlice(trip.tab)).length === 4, 'her copies');
  return trip;
}

export const untilWiped = (tab) => until(async () => !(await storedOfAlice(tab)).length, 'the wipe');

/** The worker's own word on whether it has a doubt, which nothing shows until an outage. */
export const untilWithheld = (tab, withheld = true) =>
  until(
    async () => (await tab.stored()).includes('"withheld":true') === withheld,
    withheld ? 'a doubt' : 'the end of the doubt',
  );

/** The worker's questions about the session. */
export const questions = async (site) =>
  (await site.requests()).filter(({ headers }) => headers['x-request-mode']).map(({ url }) => url);

/** Waits for a question, and for the answer to have lifted the doubt. */
export async function untilConfirmed(site, tab) {
  await until(async () => (await questions(site)).length, 'a question');
  await untilWithheld(tab, false);
}

/** What of Alice's an outage shows, and what storage holds. */
export async function reachableOfAlice(site, tab) {
  // An error page changes no owner. As it names her, it gets her data and images if anything does.
  await site.mend();
  await site.route('/hers', { status: 404, page: { user: '', attributes: { user: 'alice' } } });
  await tab.goto('/hers');
  await site.fail(502);
  const shown = { data: (await tab.fetch('/api/staff')).text.includes('alice') };
  await tab.until(() => document.querySelector('offline-mode-provider').state.readonly);
  shown['an image'] = (await tab.image('/photo.svg?utm_again')) === 'alice'.length;
  for (const url of ['/today', '/rooms']) {
    await tab.goto(url);
    shown['a page'] ||= /alice|Page \/rooms/.test(await tab.eval(() => document.documentElement.outerHTML));
  }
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
}

export async function expectNotServed(site, tab) {
  await site.fail(502);
  expect(await tab.goto('/today')).to.equal(503);
  expect(await tab.text()).not.to.include('Page /');
}

export async function signIn(tab, user) {
  await tab.type('[name=user]', user);
  await tab.follow('button');
}
