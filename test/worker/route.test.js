import { expect } from '@esm-bundle/chai';
import { route } from '../../src/worker/requests/route.ts';

const settings = {
  scope: 'https://site.test/',
  statusUrl: 'https://site.test/status.json',
  bypass: ['/live/*'],
};
const page = { mode: 'navigate', destination: 'document' };
const trash = { ...page, url: '/post.php?action=trash&_wpnonce=1a' };
const post = { method: 'POST' };
const turbo = { accept: 'text/html, application/xhtml+xml', 'x-turbo-request-id': '1' };

const routeOf = ({ url = '/a', headers, ...request }, situation) =>
  route(
    {
      url: new URL(url, settings.scope).href,
      method: 'GET',
      mode: 'cors',
      destination: '',
      headers: new Headers(headers),
      ...request,
    },
    { settings, source: 'live', ...situation },
  );

describe('routing', () => {
  // The columns: just woken, normal, incident, recovering.
  for (const [name, request, situation, expected] of [
    ['a page', page, {}, 'wait page page page'],
    ['a link with a nonce', trash, {}, 'wait page refuse refuse'],
    ['a Turbo visit with a nonce', { url: trash.url, headers: turbo }, {}, 'wait page refuse refuse'],
    ['a redirect to a nonce', trash, { redirected: true }, 'wait page page page'],
    ['a nonce from elsewhere', trash, { source: undefined }, 'wait page page page'],
    ["a script's read with a nonce", { url: '/ajax.php?action=posts&nonce=1a' }, {}, 'wait data data data'],
    ['one that names a verb too', { url: '/ajax.php?action=get_lock&nonce=1a' }, {}, 'wait data data data'],
    ["a script's verb with no nonce", { url: '/api/watch/12' }, {}, 'wait data data data'],
    ["a script's GET with a nonce and a verb", { url: trash.url }, {}, 'wait leave refuse refuse'],
    ['the same from a copy', { url: trash.url }, { source: 'copy' }, 'wait refuse refuse refuse'],
    [
      "the script's later part",
      { url: '/offline-mode/offline-mode-later.0123abcd.js', destination: 'script' },
      { source: undefined },
      'later later later later',
    ],
    ['a Turbo visit', { headers: turbo }, {}, 'wait page page page'],
    [
      "a script's request through Turbo",
      { headers: { ...turbo, 'x-requested-with': 'XMLHttpRequest' } },
      {},
      'wait data data data',
    ],
    ['a Turbo frame', { headers: { ...turbo, 'turbo-frame': 'a' } }, {}, 'wait data data data'],
    ['data for an unknown page', {}, { source: undefined }, 'wait leave leave leave'],
    ["a CDN's script", { url: '//cdn.test/a.js', destination: 'script' }, {}, 'leave leave asset asset'],
    [
      "a CDN's script for a copy",
      { url: '//cdn.test/a.js', destination: 'script' },
      { source: 'copy' },
      'leave asset asset asset',
    ],
    ["another origin's API", { url: '//api.test/a' }, {}, 'leave leave leave leave'],
    ['a write', post, {}, 'write write refuse refuse'],
    ['a write from a copy', post, { source: 'copy' }, 'refuse refuse refuse refuse'],
    ['a write from a page without the provider', post, { source: 'loading' }, 'write write write write'],
    ['a beacon', { ...post, keepalive: true }, { source: 'copy' }, 'write write write write'],
    ['a bypassed write', { ...post, url: '/live/a' }, {}, 'write write write write'],
    ['signing out by a link', page, { signsOut: true }, 'sign-out sign-out sign-out sign-out'],
    [
      'signing out by a GET from a script',
      {},
      { signsOut: true },
      'watch sign-out watch sign-out sign-out sign-out',
    ],
    [
      'an image that is named like signing out',
      { destination: 'image' },
      { signsOut: true },
      'wait asset asset asset',
    ],
    ['a page that has been handed back', page, { handedBack: true }, 'leave leave leave leave'],
    ['a link to a file', { ...page, url: '/export.CSV?all' }, {}, 'wait page page page'],
    ['a video', { destination: 'video' }, {}, 'leave leave leave leave'],
    ['a download link', { mode: 'navigate' }, {}, 'leave leave leave leave'],
    ['the status document', { url: '/status.json' }, {}, 'leave leave leave leave'],
    ['a HEAD', { method: 'HEAD' }, {}, 'leave leave leave leave'],
  ]) {
    it(`takes ${name} to: ${expected}`, () => {
      const routes = [undefined, 'normal', 'incident', 'recovering'].map((phase) =>
        routeOf(request, { ...situation, phase }),
      );
      expect(routes.join(' ')).to.equal(expected);
    });
  }
});
