import { expect } from '@esm-bundle/chai';
import { actionsInJson, fieldsSignOut, isSignOut } from '../../src/core/sign-out.ts';

const SETTINGS = { logout: ['/bye', '/live/bye'], bypass: ['/live/*'] };
const at = (path) => new URL(path, 'https://site.test');

function signsOut(request) {
  const [path, method] = request.split(' ').reverse();
  return isSignOut(at(path), SETTINGS, method);
}

describe('signing out', () => {
  const yes = [
    ...'/logout /a/log-out/ /users/sign_out /SignOut /Account/LogOff /logout.php /bye /?logout'.split(' '),
    ...'/w.php?action=logout /i.php?route=account/logout /index.php?r=site/logout'.split(' '),
    ...'/logout/42 /logout/3f2a9c1e-77aa /users/12/sign_out /clinics/7/logout /12/sign-out'.split(' '),
    ...'/wiki/Special:UserLogout /index.php?title=Special:UserLogout /wiki/Spezial:Abmelden'.split(' '),
    ...'/abmelden /déconnexion /deconnexion /cerrar-sesion /uitloggen /wyloguj /çıkış /Выход /выйти /ログアウト /退出 /로그아웃'.split(
      ' ',
    ),
    ...[
      'DELETE /session',
      'DELETE /sessions/12',
      'DELETE /api/v1/sessions/current',
      'DELETE /users/7/sessions',
    ],
  ];
  const no = [
    ...'/search?q=logout /logout/help /blog/how-to-logout /icons/logout.svg /login?next=/logout'.split(' '),
    ...'/catalogout /designout /timesheets/7/sign-off /session /sessions/12 /index.php?title=Logout /100%'.split(
      ' ',
    ),
    ...[
      'POST /equipment/12/sign-out',
      'POST /visitors/12/sign_out',
      'POST /kurse/7/abmelden',
      'DELETE /api/rooms/7/sessions',
    ],
    ...['/live/logout', '/live/a?action=logout', '/live/bye'],
  ];
  for (const request of yes) it(`is ${request}`, () => expect(signsOut(request)).to.equal(true));
  for (const request of no) it(`is not ${request}`, () => expect(signsOut(request)).to.equal(false));

  for (const [path, body, expected] of [
    ['/account', 'log_out=', true],
    ['/account', 'signout=Go', true],
    ['/account', 'action=logout', true],
    ['/session', '_method=delete', true],
    ['/rooms/7', '_method=delete', false],
    ['/account', 'note=logout&logout_others=on&sign_out=17:30', false],
    ['/live/a', 'action=logout', false],
    ['/livewire/update', '{"components": [{"calls": [{"path": "", "method": "logout"}]}]}', true],
    ['/rpc', '{"method":"auth.signOut"}', true],
    ['/graphql', '{"query": "mutation Leave {\\n  logout { ok } }"}', true],
    ['/graphql', '{"query": "query { logout }"}', false],
    ['/notes', '{"title": "logout", "signOut": false, "text": "\\"method\\": \\"logout\\""}', false],
  ]) {
    const fields = body.startsWith('{') ? actionsInJson(body) : new URLSearchParams(body);
    it(`is ${expected ? '' : 'not '}${body} to ${path}`, () =>
      expect(fieldsSignOut(fields, at(path), SETTINGS)).to.equal(expected));
  }
});
