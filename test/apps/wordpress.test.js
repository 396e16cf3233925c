import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { until } from '../support/until.js';
import { closeSharedBrowser, Visitor } from '../support/visitor.js';
import { namedBy } from './recipes.js';
import { startWordPress } from './wordpress/start.js';

const PASSWORD = 'only for tests';
const [POSTS, USERS] = ['/wp-admin/edit.php', '/wp-admin/users.php'];
const DAY = 24 * 60 * 60;
const BANNER = 'incident-banner';
const TRASH = '.submitdelete[aria-label*=Harbour]';

describe("Debian's WordPress behind nginx", () => {
  let stack, visitor, tab;

  async function signIn(who, { remember = false } = {}) {
    const tab = await who.open(`/wp-login.php?redirect_to=${USERS}`);
    assert.deepEqual(await namedBy(tab), { user: '', maxAge: '' });
    // The page moves the focus a moment after it loads, which would scatter typed keys.
    await tab.paste('#user_login', 'alice');
    await tab.paste('#user_pass', PASSWORD);
    if (remember) await tab.click('#rememberme');
    await tab.follow('#wp-submit');
    return tab;
  }

  before(async () => {
    stack = await startWordPress(PASSWORD);
    visitor = await Visitor.arrive(stack.origin);
    tab = await signIn(visitor);
  });

  after(async () => {
    await closeSharedBrowser();
    await stack?.close();
  });

  async function pressTrash(where) {
    await where.eval((selector) => document.querySelector(selector).focus(), TRASH);
    await where.press('Enter');
  }

  it('has an incident when its database stops, with readable copies and a refused Trash', async () => {
    await tab.goto(POSTS);
    await stack.database.stop();
    const other = await visitor.open(USERS, { window: true });
    assert.match(await other.untilText('The service is down'), /alice@example.invalid/);
    await tab.untilPhase('incident');
    assert.equal(await other.goto('/wp-admin/upload.php'), 503);
    assert.match(await other.text(), /The service is down.*Posts/);

    await other.goto(POSTS);
    for (const each of [tab, other]) {
      await each.until((selector) => document.querySelector(selector).ariaDisabled === 'true', TRASH);
      await pressTrash(each);
      await each.untilText('not sent', BANNER);
    }

    await stack.database.start();
    await until(
      async () => (await other.provider('check'), (await other.provider('state')).phase === 'normal'),
    );
    await pressTrash(other);
    await other.pressReload();
    assert.match(await other.text('#the-list'), /Harbour reopens/);
    await pressTrash(other);
    await other.untilText('moved to the Trash');
  });

  it('names the user in the admin, the theme and the sign-in page, with no max-age beside a session cookie', async () => {
    await tab.show();
    for (const url of [POSTS, '/', '/?p=1', '/wp-login.php']) {
      await tab.goto(url);
      assert.deepEqual(await namedBy(tab), { user: '1', maxAge: '' }, url);
    }
    const cookie = (await visitor.cookies()).find(({ name }) => name.startsWith('wordpress_logged_in'));
    assert.equal(cookie.session, true);
  });

  it('names nobody on a sign-in page that ends the session', async () => {
    await tab.goto('/wp-login.php?reauth=1');
    assert.deepEqual(await namedBy(tab), { user: '', maxAge: '' });
  });

  it('keeps the copies of "Remember Me" through a restart, for what is left of the sign-in, and until signing out', async (test) => {
    const remembered = await Visitor.arrive(stack.origin, { profile: true });
    test.after(() => remembered.close());
    let tab = await signIn(remembered, { remember: true });
    const { maxAge } = await namedBy(tab);
    assert.ok(maxAge > 13.9 * DAY && maxAge <= 14 * DAY, maxAge);
    await until(async () => {
      await tab.goto('/?p=1');
      return Number((await namedBy(tab)).maxAge) < Number(maxAge);
    }, 'max-age to count down');
    await tab.goto(USERS);

    await remembered.restart();
    await stack.stopBackend();
    tab = await remembered.open('/?p=1');
    assert.match(await tab.untilText('saved copy'), /Hello world/);
    await tab.goto(`${USERS}?wp_http_referer=%2F`);
    assert.match(await tab.untilText('The service is down'), /alice@example.invalid/);

    await stack.startBackend();
    await tab.provider('check');
    await tab.pressReload();
    await tab.goto(await tab.eval(() => document.querySelector('#wp-admin-bar-logout a').href));
    await stack.stopBackend();
    assert.equal(await tab.goto(USERS), 503);
    assert.doesNotMatch(await tab.stored(), /alice@example/);
  });
});
