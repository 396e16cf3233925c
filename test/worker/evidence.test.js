import { expect } from '@esm-bundle/chai';
import * as evidence from '../../src/worker/owner/evidence.ts';
import { isShared } from '../../src/worker/platform/responses.ts';
import { witnessesAmong } from '../../src/worker/copies/witnesses.ts';

const at = (path) => `https://site.test${path}`;

function sorts(subject, test, yes, no) {
  describe(subject, () => {
    for (const path of yes.split(' ')) it(`is ${path}`, () => expect(test(at(path))).to.equal(true));
    for (const path of no.split(' ')) it(`is not ${path}`, () => expect(test(at(path))).to.equal(false));
  });
}

sorts(
  'a GET that may only mention signing out',
  (url) => evidence.mayOnlyMention({ url, method: 'GET' }, { logout: ['/help/sign-out'] }),
  '/wiki/Logout /projects/shop/wiki/Logout /help/account/logout /tags/logout /audit?action=logout /api/events?action=logout',
  '/logout /admin/logout /wiki/Special:UserLogout /wiki/logout.action /help/sign-out /docs/logout?csrf=1a /wiki/start?do=logout /?logout /wp-login.php?action=logout',
);
sorts(
  'a link that signs in by redirecting',
  (url) => evidence.linkMaySignIn(url, { type: 'opaqueredirect' }),
  '/auth/callback?code=1 /magic/8f3a /users/7/impersonate /sso',
  '/files/1?token=abc /today /authors',
);
sorts(
  'a link that signs in and shows a page',
  (url) => evidence.linkMaySignIn(url, { type: 'basic' }),
  '/auth/callback?code=1 /login?otp=1',
  '/login /invoices?token=1',
);
sorts(
  "a script's write that may switch the user",
  (url) => evidence.maySwitchUser({ url }),
  '/users/7/impersonate /stop_impersonating /admin/login-as/7 /?_switch_user=bob /wp-login.php?action=switch_to_user /orgs/7/sign-out',
  '/api/heartbeat /auth/token /users/7 /posts/becomes-clear',
);
sorts(
  'a redirect to a file',
  evidence.leadsToFile,
  '/files/1 /rails/active_storage/blobs/redirect/a/b /r/7?token=a /r/7?X-Amz-Signature=a',
  '/billing /profiles/1',
);

describe('a write may sign someone in', () => {
  // The columns: from the owner's page, and from any other.
  for (const [name, path, mode, fields, expected] of [
    ['a form to a sign-in URL', '/users/sign_in', 'navigate', '', [true, true]],
    ['any other form', '/book', 'navigate', 'client=Ann', [false, true]],
    ["a script's password", '/api/enter', 'cors', 'password=x', [false, true]],
    ['a heartbeat', '/api/ajax', 'cors', 'action=heartbeat', [false, false]],
  ]) {
    const may = (own) =>
      evidence.maySignIn({ url: at(path), mode, headers: new Headers() }, new URLSearchParams(fields), own);
    it(`by ${name}: ${expected}`, () => expect([true, false].map(may)).to.deep.equal(expected));
  }
});

describe("a saved URL's answer raises a doubt", () => {
  for (const [name, answer, expected] of [
    ['a 401', { status: 401 }, true],
    ['a redirect', { type: 'opaqueredirect' }, true],
    ['a redirect that was followed', { redirected: true }, true],
    ['HX-Redirect', { headers: { 'hx-redirect': '/welcome' } }, true],
    ['HX-Refresh', { headers: { 'hx-refresh': 'true' } }, true],
    ['a 403', { status: 403 }, false],
    ['a 200', {}, false],
  ]) {
    const response = { status: 200, redirected: false, ...answer, headers: new Headers(answer.headers) };
    it(`${expected ? 'with' : 'not with'} ${name}`, () =>
      expect(evidence.turnsAway(response)).to.equal(expected));
  }
});

describe('a response is from a shared cache', () => {
  for (const [headers, expected] of [
    [{ age: '120' }, true],
    [{ age: '0', 'x-cache': 'HIT from edge' }, true],
    [{ 'cache-status': 'Edge; hit' }, true],
    [{ age: '0', 'cf-cache-status': 'DYNAMIC' }, false],
    [{}, false],
  ])
    it(`${expected ? 'with' : 'not with'} ${JSON.stringify(headers)}`, () =>
      expect(isShared(new Headers(headers))).to.equal(expected));
});

describe('while Alice is the owner, what a page shows:', () => {
  const error = { current: false };
  const redirected = { redirected: true, indirect: true };
  for (const [name, page, known, expected] of [
    ['her own', {}, {}, 'page alice'],
    ["another user's", { user: 'bob' }, {}, 'page bob'],
    ['one that names nobody', { user: '' }, {}, 'page '],
    ['a sign-in page that she was sent to', { user: '', asks: 'password' }, redirected, 'page  signIn'],
    ['a sign-in page that she opened', { user: '', asks: 'password' }, {}, 'page '],
    ["a shared cache's, that names nobody", { user: '' }, { shared: true }, undefined],
    ["a shared cache's, that names another", { user: 'bob' }, { shared: true }, undefined],
    ["a shared cache's, that names her", {}, { shared: true }, undefined],
    ["a shared cache's, once nobody is the owner", { user: '' }, { shared: true, owner: undefined }, 'page '],
    ["another's copy", { user: 'bob', copy: true }, error, undefined],
    ["another's frame", { user: 'bob', window: 'frame' }, {}, undefined],
    ['a popup that names nobody', { user: '', window: 'popup' }, {}, undefined],
    ["another's popup", { user: 'bob', window: 'popup' }, {}, 'sign'],
    ["another's popup, in a doubt", { user: 'bob', window: 'popup' }, { trusted: false }, 'page bob'],
    ['an error page that names nobody', { user: '' }, error, undefined],
    ["another's error page", { user: 'bob' }, error, 'sign'],
    ['a nameless error page after a redirect', { user: '' }, { ...error, ...redirected }, 'ending page'],
    ['one with no user attribute', { user: undefined }, {}, undefined],
    ['one with no user attribute after a redirect', { user: undefined }, redirected, 'ending page'],
    ["another's, restored by Back", { user: 'bob', arrival: 'history' }, error, undefined],
    [
      "another's old tab, whose attributes change",
      { user: 'bob', arrival: 'change' },
      { earlierUser: 'bob' },
      undefined,
    ],
    [
      'one whose user a script changes',
      { user: 'bob', arrival: 'change' },
      { earlierUser: 'alice' },
      'page bob',
    ],
    ['her own, where no cookie can be set', { session: undefined }, {}, 'owner gone'],
    ['the same with max-age', { session: undefined, settings: { maxAge: 1 } }, {}, 'page alice'],
  ]) {
    it(`${name} → ${expected ?? 'nothing'}`, () => {
      const found = evidence.evidenceOf(
        { url: at('/a'), user: 'alice', arrival: 'load', window: 'tab', settings: {}, session: 's', ...page },
        { at: 1, current: true, owner: 'alice', trusted: true, ...known },
      );
      const words = [found?.is, found?.user ?? found?.place, found?.signIn ? 'signIn' : undefined];
      expect(found && words.filter((word) => word !== undefined).join(' ')).to.equal(expected);
    });
  }
});

describe("with no page to parse it, the server's reply names", () => {
  const byName = (user) => `<offline-mode-provider tenant="a" user="${user}">`;
  const bySelector = (user, more = '') =>
    `<offline-mode-provider user-selector="#who"></offline-mode-provider><p>Signed in as <b id="who">${user}</b>${more}`;
  const assigned = '<td class="assignee">alice</td>';
  for (const [expected, markup, saved = byName('alice'), owner = 'alice'] of [
    ['owner', byName('alice')],
    ['owner', '<OFFLINE-MODE-PROVIDER\nuser=alice>'],
    ['owner', byName('O&#39;Hara'), byName('O&#39;Hara'), "O'Hara"],
    ['other', byName('bob')],
    ['unclear', byName('O&#39;Neil')],
    ['nobody', byName('')],
    ['unclear', '<p>alice</p>'],
    ['owner', bySelector('alice', ' and news'), bySelector('alice')],
    ['owner', bySelector('alice'), bySelector('alice').replace('provider', 'provider data-saved-at=5 ')],
    ['unclear', bySelector('alice2'), bySelector('alice')],
    ['unclear', bySelector('bob', assigned), bySelector('alice', assigned)],
    ['unclear', bySelector('alice'), ''],
  ])
    it(`${expected}: ${markup}`, () => expect(evidence.findingIn(markup, saved, owner)).to.equal(expected));
});

describe('the page to ask the server for', () => {
  const page = (path, savedAt, more) => ({ url: at(path), href: at(path), tenant: '', savedAt, ...more });
  for (const [name, pages, expected] of [
    ['is the home page', [page('/a', 2), page('/b/c', 1, { home: true })], '/b/c /a'],
    ['is else near the root, and new', [page('/a/b', 3), page('/c', 1), page('/d', 2)], '/d /c /a/b'],
    ["is the latest tenant's", [page('/n', 1, { tenant: 'n' }), page('/s/a', 2, { tenant: 's' })], '/s/a /n'],
    ['has a query only as a last resort', [page('/a?b', 2), page('/c/d', 1)], '/c/d /a'],
    [
      'neither writes, nor signs in or out',
      ['/a?_wpnonce=1', '/a?token=1', '/login/verify', '/wiki/Logout'].map(page),
      '',
    ],
  ]) {
    it(name, () => {
      const paths = witnessesAmong(pages, { logout: [], bypass: [] }).map(({ url }) => new URL(url).pathname);
      expect(paths.join(' ')).to.equal(expected);
    });
  }
});
