import { expect } from '@esm-bundle/chai';
import { credentialIn, endsSignIn, outcomeOf, spell } from '../../src/core/outcome.ts';
import { fc, forAll } from '../support/property.js';

const SITE = 'https://site.test';
const SENT = { id: '1', url: `${SITE}/book`, from: `${SITE}/today`, user: 'alice', password: false };
const direct = (status, more) => ({ url: SENT.url, redirected: false, status, ...more });
const led = (path, status, more) => ({ url: SITE + path, redirected: true, status, ...more });
const alice = { user: 'alice' };

describe("a submission's outcome", () => {
  for (const [answer, given, expected, sender] of [
    ['no answer', direct(0), 'unconfirmed'],
    ['a 502', direct(502), 'unconfirmed'],
    ["the application's own 500", direct(500, alice), 'unconfirmed'],
    ['a 429', direct(429), 'unconfirmed'],
    ['a 403 for an old token', direct(403, alice), 'unconfirmed'],
    ['a 401', direct(401), 'not sent'],
    ['a 422 that names nobody', direct(422, { user: '' }), 'not sent'],
    ['a page of its own', direct(200, alice), 'arrived'],
    ['a page of thanks without the provider', direct(200), 'arrived'],
    ['a 204', direct(204), 'arrived'],
    ['a page whose status the browser does not tell', direct(undefined, alice), undefined],
    ['a sign-in form in its place', direct(200, { asks: 'password' }), 'not sent'],
    ['a page of its own with a password field', direct(200, { ...alice, asks: 'password' }), 'arrived'],
    ['a redirect to a page of the same user', led('/booked', 200, alice), 'arrived'],
    ['a redirect to a page that then fails', led('/booked', 502), 'arrived'],
    ['a redirect to a copy', led('/settings/sso', 0, alice), 'arrived'],
    ['a redirect to a download', led('/export.csv', undefined), 'arrived'],
    ['a redirect to /login', led('/login', undefined), 'not sent'],
    ['a redirect to /login, which then fails', led('/users/sign_in', 502), 'not sent'],
    [
      'a redirect that promises to come back',
      led('/anmelden?next=/today', 200, { asks: 'account' }),
      'not sent',
    ],
    [
      'a redirect to a page that asks for a password',
      led('/anmelden', 200, { asks: 'password' }),
      'not sent',
    ],
    [
      'a redirect to confirm the password',
      led('/confirm-password', 200, { ...alice, asks: 'password' }),
      'not sent',
    ],
    ['a redirect to a page that names nobody', led('/', 200, { user: '' }), 'unconfirmed'],
    [
      'a redirect to a page that asks for an e-mail address',
      led('/start', 200, { asks: 'account' }),
      'unconfirmed',
    ],
    ["a redirect to another user's page", led('/booked', 200, { user: 'bob' }), 'unconfirmed'],
    ['a redirect to a maintenance page', led('/maintenance.html', 503), 'unconfirmed'],
    ['a redirect to an error page', led('/Error?aspxerrorpath=/book', 200, alice), 'unconfirmed'],
    ['a redirect to a record of an error', led('/errors/12', 200, alice), 'arrived'],
    ['a redirect to ticket 502', led('/issues/502', 200, alice), 'arrived'],
    ['a redirect to a wiki page about maintenance', led('/wiki/Maintenance', 200, alice), 'arrived'],
    ["a redirect to Django's groups, which then fail", led('/admin/auth/group/', 502), 'unconfirmed'],
    ['a redirect that only promises to come back', led('/receipt?return_to=/today', 200), 'unconfirmed'],
    ['a redirect to a 403', led('/no', 403, alice), 'unconfirmed'],
    ['signing in again after a new password', led('/login', 200), 'unconfirmed', { password: true }],
    [
      "a visitor's registration that leads to /login",
      led('/login', 200, { user: '', asks: 'password' }),
      'arrived',
      { user: '' },
    ],
    ["a visitor's comment that needs an account", led('/login?next=/book', 200), 'not sent', { user: '' }],
  ]) {
    it(`after ${answer} is ${expected ?? 'unknown'}`, () => {
      expect(outcomeOf({ ...SENT, ...sender }, given)).to.equal(expected);
    });
  }

  it('is never arrived on an error that answers the form itself, or on a page that names someone else', () => {
    const anyAnswer = fc.record({
      url: fc.constantFrom('/book', '/login', '/booked?next=/book').map((path) => SITE + path),
      redirected: fc.boolean(),
      status: fc.constantFrom(undefined, 0, 200, 204, 401, 403, 422, 429, 500, 502),
      user: fc.constantFrom(undefined, '', 'alice', 'bob'),
      asks: fc.constantFrom(undefined, 'password', 'account'),
    });
    forAll(anyAnswer, (answer) => {
      const { redirected, status, user } = answer;
      const bad =
        (!redirected && !(status >= 200 && status < 400)) || (status === 200 && ['', 'bob'].includes(user));
      return !bad || outcomeOf(SENT, answer) !== 'arrived';
    });
  });

  for (const [method, path, referrer, expected] of [
    ['GET', '/auth/callback?code=1', '', true],
    ['POST', '/saml/acs', 'https://idp.test/', true],
    ['GET', '/today', `${SITE}/other/login`, true],
    ['GET', '/wiki/sso', '', false],
    ['GET', '/paid?order=1', 'https://pay.test/', false],
  ]) {
    it(`takes a way back by ${method} ${path} for ${expected ? 'a' : 'no'} sign-in`, () => {
      expect(endsSignIn({ method, url: SITE + path, referrer })).to.equal(expected);
    });
  }
});

describe('what a page asks for', () => {
  for (const [markup, expected] of [
    ['<INPUT name=x TYPE=Password>', 'password'],
    ['<input name="session[email]">', 'account'],
    ['<input type="hidden" name="user_id"><input name="q">', undefined],
    ['<p>type="password"</p>', undefined],
  ])
    it(`is ${expected} in ${markup}`, () => expect(credentialIn(markup)).to.equal(expected));
});

it("a form's fields are spelled the same before and after they are sent", async () => {
  const fields = new FormData();
  fields.append('note', 'One\ntwo \\n Ж');
  const sent = await new Response(fields).formData();
  fields.append('scan', new File(['x'], 'a.txt'));
  expect(spell(sent)).to.equal(spell(fields));
});
