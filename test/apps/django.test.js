import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { closeSharedBrowser, Visitor } from '../support/visitor.js';
import { runKit } from './behind-nginx.js';
import { startDjango } from './django/start.js';
import { codeOf } from './recipes.js';

const PASSWORD = 'only for tests';
const USERS = '/admin/auth/user/';
const BOB = '/admin/auth/user/2/change/';

// One story: each step starts where the last one ended.
describe('a stock Django admin behind nginx', () => {
  let stack, visitor, tab;

  before(async () => {
    stack = await startDjango(PASSWORD);
    visitor = await Visitor.arrive(stack.origin);
    tab = await visitor.newTab();
  });

  after(async () => {
    await closeSharedBrowser();
    await stack?.close();
  });

  async function signIn(name) {
    await tab.goto('/admin/');
    await tab.type('#id_username', name);
    await tab.type('#id_password', PASSWORD);
    await tab.follow('[type=submit]');
  }

  it("serves the kit's files without sign-in, and lets no cache keep them", async () => {
    for (const file of ['/offline-mode-worker.js', '/offline-mode/offline-mode.js']) {
      const { status, headers } = await fetch(stack.origin + file, { method: 'HEAD', redirect: 'manual' });
      assert.deepEqual([status, headers.get('cache-control')], [200, 'no-cache']);
    }
    assert.match(runKit('check', stack.origin), /Worker: .*SHA-256/);
  });

  it('saves the pages that a signed-in user opens', async () => {
    await signIn('alice');
    await tab.goto(USERS);
    await tab.goto(`${BOB}?_changelist_filters=q%3Dbob`);
    assert.equal((await tab.provider('saved')).length, 3);
  });

  it('keeps them through a popup that shows no user', async () => {
    await tab.click('#add_id_groups');
    await (await visitor.popup('_popup=1')).close();
    assert.equal((await tab.provider('saved')).length, 3);
  });

  it('rehearses an outage in one browser, and in no other', async (test) => {
    const run = (heading) => tab.page.evaluate(codeOf(heading, 'js', 'rehearsing.md'));
    const colleague = await Visitor.arrive(stack.origin);
    test.after(() => colleague.close());

    await run('With a cookie');
    assert.equal(await tab.goto(USERS), 200);
    assert.match(await tab.untilText('The service is down'), /bob@example\.com.*saved copy from/);
    assert.equal(await tab.goto('/admin/auth/group/'), 503);
    const ask = (url, method) =>
      fetch(stack.origin + url, { method, headers: { cookie: 'rehearse_outage=1' } });
    assert.equal((await ask('/offline-mode-worker.js', 'HEAD')).status, 200);
    const { status, headers } = await ask(USERS, 'POST');
    assert.deepEqual([status, headers.get('cache-control')], [502, 'no-store']);
    const other = await colleague.open('/admin/');
    assert.match(await other.text(), /Username.*Password/);
    assert.equal((await other.provider('state')).phase, 'normal');

    await tab.goto(BOB);
    await run('Ending it');
    await tab.pressReload();
    assert.equal((await tab.provider('state')).readonly, false);
  });

  it("keeps them through nginx's own 502 page, which gets the tag too, and keeps the page of a Save that meets it", async () => {
    await tab.type('#id_last_name', 'Sent too late');
    await stack.stopBackend();
    await tab.click('[name=_save]');
    await tab.untilText('may have been saved');
    assert.equal(await tab.value('#id_last_name'), 'Sent too late');
    await tab.goto('/admin/password_change/');
    assert.match(await tab.text(), /502 Bad Gateway/);
  });

  it('stays readable, with its styles and scripts, while Django is stopped', async () => {
    await tab.clearHttpCache();
    assert.equal(await tab.goto(USERS), 200);
    assert.match(await tab.untilText('The service is down'), /bob@example\.com.*saved copy from/);
    const look = await tab.eval(() => [
      getComputedStyle(document.querySelector('#header')).display,
      typeof window.gettext,
    ]);
    assert.deepEqual(look, ['flex', 'function']);
    assert.equal(await tab.goto('/admin/auth/group/'), 503);
  });

  it('refuses to save, and saves the same text after recovery', async () => {
    await tab.goto(BOB);
    await tab.pressInBanner('restore');
    await tab.type('#id_first_name', 'Robert');
    await tab.click('[name=_save]');
    await tab.untilText('Check before you send it again');

    await stack.startBackend();
    await tab.provider('check');
    await tab.pressReload();
    await tab.pressInBanner('restore');
    await tab.follow('[name=_save]');
    assert.match(await tab.text(), /changed successfully.*Robert Sent too late/);
  });

  it('shows nothing after signing out', async () => {
    await tab.follow('a[href$="/logout/"], #logout-form button');
    await stack.stopBackend();
    for (const url of ['/admin/', USERS, BOB]) {
      assert.equal(await tab.goto(url), 503);
      assert.doesNotMatch(await tab.text(), /alice|bob|Django/i);
    }
    assert.doesNotMatch(await tab.stored(), /example\.com|Robert/);
  });

  it("shows the next user only that user's pages", async () => {
    await stack.startBackend();
    await tab.untilText('The site is back');
    await signIn('bob');
    await stack.stopBackend();
    assert.equal(await tab.goto(USERS), 503);
    await tab.goto('/admin/');
    assert.equal(await tab.text('#user-tools strong'), 'Robert');
  });
});
