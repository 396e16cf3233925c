import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { until } from '../support/until.js';
import { closeSharedBrowser, Visitor } from '../support/visitor.js';
import { startWordPress } from './wordpress/start.js';

const PASSWORD = 'only for tests';
const [POSTS, USERS] = ['/wp-admin/edit.php', '/wp-admin/users.php'];
const BANNER = 'incident-banner';
const TRASH = '.submitdelete[aria-label*=Harbour]';

describe("Debian's WordPress behind nginx", () => {
  let stack, visitor, tab;

  before(async () => {
    stack = await startWordPress(PASSWORD);
    visitor = await Visitor.arrive(stack.origin);
    tab = await visitor.open(`/wp-login.php?redirect_to=${USERS}`);
    // The page moves the focus a moment after it loads, which would scatter typed keys.
    await tab.paste('#user_login', 'alice');
    await tab.paste('#user_pass', PASSWORD);
    await tab.follow('#wp-submit');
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
});
