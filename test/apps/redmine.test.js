import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';
import { until } from '../support/until.js';
import { closeSharedBrowser, Visitor } from '../support/visitor.js';
import { codeOf, namedBy } from './recipes.js';
import { PASSWORD, sendSignIn } from './redmine/sign-in.js';
import { startRedmine } from './redmine/start.js';

const NEW_TICKET = '/projects/support/issues/new';
const WIKI = '/projects/support/wiki/Runbook';
const DAY = 24 * 60 * 60;
const BANNER = 'incident-banner';

describe("Debian's Redmine behind nginx", () => {
  let stack, alice, bob;

  async function signIn(name, { stay = false } = {}) {
    const tab = await (await Visitor.arrive(stack.origin)).open('/login', { window: true });
    assert.deepEqual(await namedBy(tab), { user: '', maxAge: '' });
    assert.ok(
      await tab.eval(() => !!document.querySelector('[preload-delay]')),
      'No preload may begin unasked.',
    );
    if (stay) await tab.click('#autologin');
    await sendSignIn(tab, name);
    return tab;
  }

  before(async () => {
    stack = await startRedmine(PASSWORD);
    alice = await signIn('alice');
    bob = await signIn('bob');
  });

  after(async () => {
    await closeSharedBrowser();
    await stack?.close();
  });

  async function comeBack() {
    await stack.startBackend();
    await alice.provider('check');
  }

  /** Redmine draws the form anew for another tracker, with the typed text as its defaults. */
  async function loseBackendAtSave(subject) {
    await alice.goto(NEW_TICKET);
    await alice.type('#issue_subject', subject);
    await alice.type('#issue_description', 'It jams on page two.');
    await alice.eval(() => void (window.before = document.querySelector('#issue_subject')));
    await alice.type('#issue_tracker_id', 'F');
    await alice.until(() => !window.before.isConnected);
    await stack.stopBackend();
    await alice.click('#issue-form [name=commit]');
    await alice.untilText('may have been saved', BANNER);
    assert.equal(await alice.value('#issue_subject'), subject);
    await alice.untilPhase('incident');
  }

  async function expectFiledOnce(subject) {
    await alice.follow('#issue-form [name=commit]');
    assert.match(await alice.text('#content'), new RegExp(`Feature #\\d+.*${subject}.*It jams on page two`));
    assert.deepEqual([await alice.text(BANNER), await alice.draftCount()], ['', 0]);
    await bob.goto('/projects/support/issues');
    assert.equal(await bob.text(BANNER), '', "Bob's list must be live, or it proves nothing.");
    assert.equal((await bob.text('table.issues')).split(subject).length - 1, 1);
  }

  it('names each user by id, on error pages too, with a max-age only for "Stay logged in"', async (test) => {
    const idIn = (tab) => tab.eval(() => document.querySelector('#loggedas a').pathname.split('/').pop());
    assert.equal(await alice.goto('/projects/none'), 404);
    for (const tab of [alice, bob])
      assert.deepEqual(await namedBy(tab), { user: await idIn(tab), maxAge: '' });
    const staying = await signIn('bob', { stay: true });
    test.after(() => staying.close());
    const { maxAge } = await namedBy(staying);
    assert.ok(maxAge > 6.9 * DAY && maxAge <= 7 * DAY, maxAge);
  });

  it("shows the login, which no two accounts share, where the proxy's recipe looks for it", async () => {
    const [, selector] = /user-selector="(.+?)"/.exec(codeOf('nginx', 'nginx'));
    assert.deepEqual([await alice.text(selector), await bob.text(selector)], ['alice', 'bob']);
  });

  it('opens all of a queue that was only listed, with screenshots and attachments, and finds a ticket from its own search box', async (test) => {
    const tab = await signIn('alice');
    // Any narrower, and Redmine puts its search box into a menu.
    await tab.resize(1100, 700);
    await tab.goto('/projects/queue/issues');
    const tickets = await tab.eval(() =>
      [...document.querySelectorAll('td.subject a')].map(({ href }) => href),
    );
    assert.equal(tickets.length, 25);
    const isIn = async () => (await tab.provider('refresh'), (await tab.provider('state')).preloadedAt);
    await until(isIn, 'the preload', 120_000);
    await stack.stopBackend();
    test.after(() => tab.close().then(() => stack.startBackend()));
    await tab.clearHttpCache();

    for (const ticket of tickets) {
      assert.equal(await tab.goto(ticket), 200);
      const [, n] = /Fault (\d+)/.exec(await tab.text('.subject'));
      assert.equal(await tab.eval(() => document.querySelector('.description img').naturalWidth), 3);
      const file = await tab.download('.attachments a.icon-download[href$=docx]');
      assert.deepEqual(file, { name: `report ${n}.docx`, text: `Report ${n}` });
    }
    await tab.until(() => document.querySelector('a.projects[data-unsaved]'));
    assert.equal(await tab.eval(() => document.querySelectorAll('.attachments a[data-unsaved]').length), 0);
    await tab.follow('.attachments a.icon-attachment[href]');
    assert.equal(await tab.eval(() => document.querySelector('img.filecontent').naturalWidth), 3);

    await tab.type('#q', 'capacitor');
    await tab.press('Enter');
    assert.match(await tab.untilText('Found:'), /Found: 1 .*Fault 17.*The flux capacitor hums/);
    await tab.follow('saved-pages >>> a');
    assert.match(await tab.text('.subject'), /Fault 17/);
  });

  it('keeps a ticket whose Save loses the backend, and files it once from the same page', async () => {
    await loseBackendAtSave('Printer jams');
    await comeBack();
    await alice.untilText('You can send', BANNER);
    await expectFiledOnce('Printer jams');
  });

  it('offers such a ticket in a fresh form, with its tracker, and files it once', async () => {
    await loseBackendAtSave('Scanner jams');
    await alice.goto('/my/page');
    await comeBack();
    await alice.goto(NEW_TICKET);
    assert.match(
      await alice.text(BANNER),
      /may have been saved.*Feature.*Scanner jams|may have been saved.*Scanner jams.*Feature/,
    );
    assert.equal(await alice.value('#issue_subject'), '');
    await alice.eval(() => void (window.before = document.querySelector('#issue_subject')));
    await alice.pressInBanner('restore');
    await alice.until(() => !window.before.isConnected);
    await expectFiledOnce('Scanner jams');
  });

  it("does not let a wiki edit from an outage erase a colleague's", async () => {
    await alice.goto(`${WIKI}/edit`);
    await stack.stopBackend();
    await alice.goto(`${WIKI}/edit`);
    await alice.untilPhase('incident');
    await alice.type('#content_text', 'Alice was here. ');
    await alice.click('#wiki_form [name=commit]');
    await alice.untilText('not sent', BANNER);

    await comeBack();
    await bob.goto(`${WIKI}/edit`);
    await bob.type('#content_text', 'Bob was here. ');
    await bob.follow('#wiki_form [name=commit]');
    await alice.pressReload();
    assert.match(await alice.text(BANNER), /has changed.*Alice was here.*Bob was here/);
    await alice.follow('#wiki_form [name=commit]');
    assert.match(await alice.text('.wiki-page'), /Bob was here/);
  });
});
