import { declare, expect, journey, journeyWithAssets, savedPaths, until } from '../support/journey.js';

const KB = 1024;
/** Each page is 200 KB and has a script of its own; all share the layout's assets. */
const routes = {
  '/big/*': ({ path }) => ({
    page: { body: `<!--${'x'.repeat(200 * 1024)}--><script src="/own${path.slice(4)}"></script>` },
  }),
  '/own/*': ({ path }) => ({ type: 'text/javascript', body: `window.own = "script of ${path}"` }),
};

describe('max-size', () => {
  it('evicts the least recently used, preloaded ones last, and never an asset that a page needs', async () => {
    const attributes = { 'max-size': 2, preload: '/big/preloaded', 'preload-delay': 3600 };
    // Four such pages fit beside the kit's own files, with room to spare, and five do not.
    const larger = {
      ...routes,
      '/big/*': ({ path }) => ({
        page: { body: `<!--${'x'.repeat(430 * 1024)}--><script src="/own${path.slice(4)}"></script>` },
      }),
    };
    const { site, tab } = await journeyWithAssets({ routes: larger, attributes, visit: ['/big/a'] });
    await tab.provider('refresh');
    for (const url of ['/big/b', '/big/c']) await tab.goto(url);
    await site.route('/big/a', { status: 500 });
    await tab.goto('/big/a');
    await tab.goto('/big/d');
    expect(await savedPaths(tab)).to.deep.equal(['/big/a', '/big/c', '/big/d', '/big/preloaded']);
    expect(await tab.stored()).not.to.include('script of /own/b');

    await site.fail(502);
    await tab.goto('/big/a');
    expect(await tab.eval(() => [window.appRan, window.own])).to.deep.equal([true, 'script of /own/a']);
  });

  it('lets a response of over a quarter through whole, and does not save it', async () => {
    const sized = (size, headers) => ({ type: 'text/plain', body: 'y', repeat: size, headers });
    const sizes = {
      '/api/fits': sized(250 * KB),
      '/api/chunked': sized(300 * KB),
      '/api/declared': sized(300 * KB, { 'content-length': 300 * KB }),
    };
    const { site, tab } = await journey({ attributes: { 'max-size': 1 }, routes: sizes });
    for (const url of ['/api/chunked', '/api/declared'])
      expect((await tab.fetch(url)).text).to.have.length(300 * KB);
    await tab.fetch('/api/fits');
    await until(async () => (await tab.stored()).includes('/api/fits'));
    await declare(site, tab);
    await site.fail(502);
    const statuses = [];
    for (const url of Object.keys(sizes)) statuses.push((await tab.fetch(url)).status);
    expect(statuses).to.deep.equal([200, 502, 502]);
  });

  it('stops reading a preload at the limit, without waiting for its end', async () => {
    const endless = { '/api/huge': { open: true, type: 'application/json', body: '1', repeat: 300 * KB } };
    const { tab } = await journey({
      attributes: { 'max-size': 1, preload: '/api/huge', 'preload-delay': 3600 },
      routes: endless,
    });
    await tab.provider('refresh');
    expect((await tab.events('error'))[0].message).to.include('larger than 262144 bytes');
  });
});

describe('a full disk', () => {
  it('evicts the oldest copies for the newest, and fails no response', async () => {
    const { site, tab } = await journeyWithAssets({ routes, profile: true, visit: [] });
    await tab.limitQuota(1200 * KB);
    for (let n = 0; n < 10; n++) expect(await tab.goto(`/big/${n}`)).to.equal(200);
    expect(await savedPaths(tab))
      .to.include('/big/9')
      .and.not.include('/big/0');
    await site.fail(502);
    await tab.goto('/big/9');
    expect(await tab.eval(() => [window.appRan, window.own])).to.deep.equal([true, 'script of /own/9']);
  });
});
