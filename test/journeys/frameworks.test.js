import {
  declare,
  engine,
  expect,
  journey,
  posts,
  recover,
  savedPaths,
  until,
  untilDrafts,
  workerWith,
} from '../support/journey.js';
import { untilWiped } from './alice.js';

const BANNER = 'incident-banner';

/** Waits until a framework has finished showing a page, in this document or in a new one. */
const untilShown = (tab, title) =>
  tab.until(
    (title) =>
      document.readyState === 'complete' &&
      document.querySelector('h1').textContent === title &&
      !document.querySelector(
        '[data-turbo-preview], [aria-busy], .htmx-settling, .htmx-added, .htmx-request',
      ) &&
      document.querySelector('offline-mode-provider').ready.then(() => true),
    title,
  );

async function visit(tab, name, title = `Page /${name}`) {
  await tab.click(`#${name}`);
  await untilShown(tab, title);
}

const untilSaved = (tab, path) =>
  until(async () => (await savedPaths(tab)).includes(path), `a copy of ${path}`);
const untilTitleSaved = (tab, title) =>
  until(async () => (await tab.provider('saved')).some((page) => page.title === title), `a copy of ${title}`);

/** Opens /today, and follows the links of these names. */
async function browsed(framework, names = [], options = {}) {
  const trip = await journey({ framework, ...options });
  await untilShown(trip.tab, 'Page /today');
  for (const name of names) {
    await visit(trip.tab, name);
    await untilSaved(trip.tab, `/${name}`);
  }
  return trip;
}

const views = async (site, path) =>
  (await site.requests()).filter(({ url, headers }) => url === path && !headers['x-inertia-partial-data']);

async function expectFormAsItWas(tab, notice) {
  await tab.untilText(notice, BANNER);
  await tab.until(() => !document.querySelector('#save').disabled);
  expect([await tab.text('h1'), await tab.value('[name=client]')]).to.deep.equal(['Page /today', 'Ann']);
  expect(await tab.eval(() => document.body.innerHTML)).not.to.match(
    /Proxy error|Service Unavailable|<dialog/,
  );
}

const AS_BOB = { 'set-cookie': 'user=bob; Path=/; HttpOnly' };

const providerHas = (tab, ...names) =>
  tab.eval(
    (names) => names.map((name) => document.querySelector('offline-mode-provider').getAttribute(name)),
    names,
  );

/** Resolves once the worker has heard of it. */
async function reloadPartly(tab) {
  await tab.eval(
    () => new Promise((done) => window.router.reload({ only: ['rota'], onFinish: () => setTimeout(done) })),
  );
  await tab.provider('check');
}

async function signIn(tab, user) {
  await tab.type('[name=user]', user);
  await tab.click('#enter');
  await tab.untilText(`Secrets of ${user}`);
}

for (const framework of ['htmx 2', 'htmx 4', 'Turbo', 'Inertia', 'Unpoly', 'Livewire']) {
  describe(`with ${framework}`, () => {
    it('a visit is saved with no second request, is renewed, and opens in an outage by its link and after a reload, and one that is not saved gives the fallback page', async () => {
      const { site, tab } = await browsed(framework, ['rooms', 'staff']);
      expect([(await views(site, '/rooms')).length, (await views(site, '/staff')).length]).to.deep.equal([
        1, 1,
      ]);
      await site.route('/rooms', { page: { title: 'Edited' } });
      // Or Unpoly would not ask again for 15 s.
      await tab.eval(() => window.up?.cache.expire());
      await visit(tab, 'rooms', 'Edited');
      await untilTitleSaved(tab, 'Edited');
      expect(await views(site, '/rooms')).to.have.length(2);

      await tab.eval(() => window.up?.cache.evict());
      await site.fail(502);
      await visit(tab, 'staff');
      await tab.untilText('saved copy from', BANNER);
      await visit(tab, 'rooms', 'Edited');
      await tab.reload();
      await untilShown(tab, 'Edited');
      expect(await tab.text(BANNER)).to.include('saved copy from');
      await tab.click('#unseen');
      await tab.untilText('Pages you can still read');
      expect(await tab.eval(() => location.pathname)).to.equal('/unseen');
    });

    it('a page that fails alone gives its copy, which says so, and the next page is live', async () => {
      const { site, tab } = await browsed(framework, [], { visit: ['/rooms', '/today'] });
      await site.route('/rooms', { status: 500 });
      await visit(tab, 'rooms');
      await tab.untilText('saved copy from', BANNER);
      expect(await tab.provider('state')).to.include({ phase: 'normal', readonly: true });
      await visit(tab, 'staff');
      await tab.until(() => document.querySelector('offline-mode-provider').state.readonly === false);
    });

    it('a form that meets the outage, and is then refused, stays as it is, and goes through afterwards', async () => {
      const { site, tab } = await browsed(framework);
      await tab.type('[name=client]', 'Ann');
      await site.fail(502);
      await tab.click('#save');
      await expectFormAsItWas(tab, 'may have been saved');
      await tab.untilPhase('incident');
      await site.forget();
      await tab.click('#save');
      await until(async () => (await tab.events('block')).length);
      await expectFormAsItWas(tab, 'may have been saved');

      await recover(site, tab);
      await visit(tab, 'save', 'Page /booked');
      await untilTitleSaved(tab, 'Page /booked');
      if (framework === 'Livewire') await engine.needs("a response's status");
      await untilDrafts(tab, 0);
      expect(await posts(site)).to.have.length(1);
      expect(await tab.text(BANNER)).to.equal('');
    });

    it('the text of a refused form is put back after a reload, and is sent from there', async () => {
      const { site, tab } = await browsed(framework);
      await declare(site, tab);
      await tab.type('[name=client]', 'Ann');
      await tab.click('#save');
      await expectFormAsItWas(tab, 'That change was not sent');
      await recover(site, tab);
      await tab.goto('/today');
      await tab.untilValue('[name=client]', 'Ann');
      await visit(tab, 'save', 'Page /booked');
      expect((await posts(site)).map(({ fields }) => JSON.stringify(fields).includes('Ann'))).to.deep.equal([
        true,
      ]);
      if (framework === 'Livewire') await engine.needs("a response's status");
      await untilDrafts(tab, 0);
    });

    it('signing out wipes, and whoever signs in next has copies of their own', async () => {
      const { site, tab } = await browsed(framework, ['rooms']);
      expect(await tab.stored()).to.include('alice');
      await visit(tab, 'leave', 'Page /welcome');
      await untilWiped(tab);
      expect(await tab.text(BANNER), 'a sign-out has no outcome').to.equal('');
      // That is htmx's own memory for Back.
      await tab.eval(() => sessionStorage.removeItem('htmx-history-cache'));
      await until(async () => !(await tab.stored()).includes('alice'), 'the end of her pages');
      await signIn(tab, 'bob');
      await until(async () => (await savedPaths(tab)).includes('/'), "a copy of Bob's first page");
      await visit(tab, 'staff');
      await untilSaved(tab, '/staff');
      await site.fail(502);
      expect(await tab.goto('/rooms')).to.equal(503);
      await tab.goto('/staff');
      await tab.untilText('Secrets of bob');
    });

    it('signing out in an outage takes the page away', async () => {
      const { site, tab } = await browsed(framework);
      await declare(site, tab);
      await site.fail('refuse');
      await tab.click('#leave');
      await tab.untilText('Sign out again when the site is back');
    });
  });
}

for (const framework of ['Inertia', 'Unpoly']) {
  describe(`with ${framework}, which leaves the provider on screen`, () => {
    it('a form that leads to signing in gets its text back afterwards', async () => {
      const { site, visitor, tab } = await browsed(framework);
      await tab.type('[name=client]', 'Ann');
      await visitor.setUser('');
      await site.route('/book', { status: 303, headers: { location: '/login' } });
      await site.route('/login', { page: {} });
      await site.route('/session', ({ fields }) => ({
        status: 303,
        headers: { location: '/today', 'set-cookie': `user=${fields.user}; Path=/` },
      }));
      await visit(tab, 'save', 'Page /login');
      await tab.untilText('not sent', BANNER);
      await signIn(tab, 'alice');
      await tab.untilValue('[name=client]', 'Ann');
    });

    it('signing in from a full load names the user', async () => {
      const { site, tab } = await journey({ framework, user: '', visit: ['/welcome'] });
      await untilShown(tab, 'Page /welcome');
      await signIn(tab, 'bob');
      await tab.until(() => document.querySelector('offline-mode-provider').getAttribute('user') === 'bob');
      await untilSaved(tab, '/');
      await visit(tab, 'rooms');
      await untilSaved(tab, '/rooms');
      expect(await views(site, '/rooms')).to.have.length(1);
    });

    it("Back to the last user's page neither saves it for the next nor ends his copies", async () => {
      const { tab } = await browsed(framework, ['rooms'], { goesBack: true });
      await visit(tab, 'leave', 'Page /welcome');
      await signIn(tab, 'bob');
      await untilSaved(tab, '/');
      await tab.pressBack(2);
      await untilShown(tab, 'Page /rooms');
      if (framework === 'Inertia') await reloadPartly(tab);
      await visit(tab, 'staff');
      await untilSaved(tab, '/staff');
      expect(await savedPaths(tab)).to.include('/');
      expect(await tab.stored()).not.to.include('alice');
    });

    for (const [way, inBetween] of Object.entries({
      'in one document': () => {},
      'across a full load': (tab) => tab.reload(),
    })) {
      it(`in an outage, Back ${way} shows the next user his own copy, and not her page`, async () => {
        const { site, tab } = await browsed(framework, ['rooms'], { goesBack: true });
        await visit(tab, 'leave', 'Page /welcome');
        await signIn(tab, 'bob');
        await untilSaved(tab, '/');
        await visit(tab, 'rooms');
        await untilSaved(tab, '/rooms');
        await visit(tab, 'staff');
        await inBetween(tab);
        await declare(site, tab);
        await site.fail(502);
        await tab.pressBack(4);
        await untilShown(tab, 'Page /rooms');
        expect(await tab.text('#who')).to.equal('bob');
      });
    }

    it("the next user gets neither the last one's settings nor her pages from the framework's memory", async () => {
      const { site, tab } = await browsed(framework, ['rooms'], { attributes: { 'max-age': 9000 } });
      await visit(tab, 'leave', 'Page /welcome');
      await site.configure({ attributes: { 'max-age': null, tenant: 'north' } });
      await signIn(tab, 'bob');
      await untilSaved(tab, '/');
      expect(await providerHas(tab, 'user', 'max-age', 'tenant')).to.deep.equal(['bob', null, 'north']);
      await declare(site, tab);
      await site.fail(502);
      await tab.click('#rooms');
      await tab.untilText('Pages you can still read');
    });

    for (const location of ['/unseen', '/unseen?welcome=1'])
      it(`a write that no button has sent is seen to change the user, at ${location}`, async () => {
        const routes = { '/accounts/2': { status: 303, headers: { location, ...AS_BOB } } };
        const { tab } = await browsed(framework, ['rooms'], { routes });
        await tab.eval(() => {
          window.router?.post('/accounts/2');
          window.up?.navigate({ url: '/accounts/2', method: 'post' });
        });
        await tab.untilText('Secrets of bob');
        await until(async () => !(await tab.stored()).includes('Page /rooms'), 'the end of her pages');
      });

    it('text that was typed in an outage stays with its address', async () => {
      const { site, tab } = await browsed(framework, ['rooms']);
      await declare(site, tab);
      await tab.type('[name=client]', 'Ann');
      await recover(site, tab);
      await visit(tab, 'staff');
      await untilSaved(tab, '/staff');
      expect(await tab.value('[name=client]')).to.equal('');
      await visit(tab, 'rooms');
      await tab.untilValue('[name=client]', 'Ann');
    });
  });
}

for (const framework of ['htmx 4', 'Turbo'])
  it(`with ${framework}, text that a validation error shows again outlasts a reload into the outage`, async () => {
    const form = (text) =>
      `<form method="post" action="/notes"><textarea name="note">${text}</textarea><button id="note">Add</button></form>`;
    const routes = { '/notes': { status: 422, page: { title: 'Too short', more: form('An essay') } } };
    const { site, tab } = await browsed(framework, [], { more: form(''), routes });
    await tab.type('[name=note]', 'An essay');
    await visit(tab, 'note', 'Too short');
    await site.fail(502);
    await tab.reload();
    await tab.goto('/today');
    await tab.untilValue('[name=note]', 'An essay');
  });

for (const framework of ['htmx 2', 'htmx 4', 'Turbo'])
  it(`with ${framework}, a page that was left does not stay in memory`, async () => {
    const { tab } = await browsed(framework, ['rooms']);
    await tab.eval(() => void (window.left = new WeakRef(document.querySelector('offline-mode-provider'))));
    for (const name of ['staff', 'today', 'rooms']) await visit(tab, name);
    await until(async () => {
      await tab.collectGarbage();
      return tab.eval(() => !window.left.deref());
    }, 'the provider to be collected');
  });

describe("Inertia's", () => {
  it('Back after a reload leaves text with its own address', async () => {
    const { site, tab } = await browsed('Inertia', ['rooms'], { goesBack: true });
    await declare(site, tab);
    await tab.type('[name=client]', 'Ann');
    await tab.untilAttended();
    await tab.reload();
    await tab.untilValue('[name=client]', 'Ann');
    await tab.pressBack();
    await untilShown(tab, 'Page /today');
    await tab.until(() => !document.querySelector('incident-banner').shadowRoot.querySelector('.draft'));
    await tab.goto('/rooms');
    await tab.untilValue('[name=client]', 'Ann');
  });

  it('copy has its deferred props, those that the visit left out, and the code of its page', async () => {
    const { site, tab } = await browsed('Inertia', ['rooms', 'staff']);
    await until(async () => (await tab.stored()).includes('Rota of alice'));
    await site.fail(502);
    await tab.clearHttpCache();
    await tab.goto('/staff');
    expect(await tab.untilText('Rota of alice')).to.include('Gold </script>');
    await tab.goto('/rooms');
    await untilShown(tab, 'Page /rooms');
  });

  it('poll leaves the page alone in an outage, and its prefetch still leads to the fallback page', async () => {
    const { site, tab } = await browsed('Inertia');
    await declare(site, tab);
    await site.fail(502);
    await tab.eval(async () => {
      await new Promise((onFinish) =>
        window.router.reload({ onFinish: () => onFinish(), onNetworkError: () => false }),
      );
      await new Promise((done) => window.router.prefetch('/unseen', { onPrefetched: () => done() }));
    });
    expect(
      await tab.eval(() => [
        performance.getEntriesByType('navigation')[0].type,
        !!document.querySelector('dialog'),
      ]),
    ).to.deep.equal(['navigate', false]);
    await tab.click('#unseen');
    await tab.untilText('Pages you can still read');
  });

  it('poll leaves the page alone after a script has changed its address', async () => {
    const { site, tab } = await browsed('Inertia');
    await tab.eval(() => void window.router.replace({ url: '/today?tab=2', preserveState: true }));
    await declare(site, tab);
    await site.fail(502);
    const ended = await tab.eval(
      () =>
        new Promise((resolve) => {
          addEventListener('inertia:location', () => resolve('loads in full'));
          window.router.reload({ onNetworkError: () => (resolve('fails'), false) });
        }),
    );
    expect(ended).to.equal('fails');
  });

  it("partial reload in an old tab does not make the last user's page the next one's", async () => {
    const { visitor, tab } = await browsed('Inertia', ['rooms']);
    await visitor.setUser('bob');
    const other = await visitor.open('/today');
    await tab.show();
    await reloadPartly(tab);
    await reloadPartly(tab);
    expect(await providerHas(tab, 'user')).to.deep.equal(['alice']);
    expect(await savedPaths(other)).to.deep.equal(['/today']);
    await visit(tab, 'staff');
    await untilSaved(other, '/staff');
    expect(await other.stored()).not.to.include('alice');
  });

  it('visit is saved for the next user, though its deferred props come before the kit has looked', async () => {
    const { visitor, tab } = await browsed('Inertia');
    await visitor.setUser('bob');
    const other = await visitor.open('/today');
    await tab.show();
    await tab.eval(() => {
      // A busy page runs its timers late.
      const set = setTimeout;
      const deferred = new Promise((resolve) =>
        document.addEventListener('inertia:finish', ({ detail }) => detail.visit.only.length && resolve()),
      );
      window.setTimeout = (...timer) =>
        /^inertia:(success|navigate)/.test(window.event?.type)
          ? deferred.then(() => set(...timer))
          : set(...timer);
    });
    await visit(tab, 'staff');
    await untilSaved(other, '/staff');
    expect(await other.stored()).not.to.include('alice');
  });

  it('partial reload is announced before a change of user that comes straight after it', async () => {
    const { tab } = await browsed('Inertia', ['rooms']);
    await tab.tapMessages(({ type, body }) => void (type === 'announce' && window.named?.push(body.user)));
    await tab.eval(() => {
      window.named = [];
      // The reload's announcement waits for this.
      const { getRegistration } = ServiceWorkerContainer.prototype;
      ServiceWorkerContainer.prototype.getRegistration = function (scope) {
        document.querySelector('offline-mode-provider').setAttribute('user', 'bob');
        return getRegistration.call(this, scope);
      };
    });
    await reloadPartly(tab);
    await tab.until(() => window.named.length > 1);
    expect(await tab.eval(() => window.named.slice(0, 2))).to.deep.equal(['alice', 'bob']);
  });

  it("next visit notices that a script's write has changed the user, and heartbeats cost one request a minute", async () => {
    const json = { type: 'application/json', body: '{}' };
    const routes = { '/api/beat': json, '/api/account': { ...json, headers: AS_BOB } };
    const { site, tab } = await browsed('Inertia', [], { routes });
    await tab.fetch('/api/account', { method: 'POST' });
    await visit(tab, 'unseen');
    await until(async () => (await providerHas(tab, 'user'))[0] === 'bob');
    await untilSaved(tab, '/unseen');
    expect(await tab.stored()).not.to.include('alice');
    await tab.fetch('/api/beat', { method: 'POST' });
    await visit(tab, 'rooms');
    await untilSaved(tab, '/rooms');
    expect(await views(site, '/rooms')).to.have.length(1);
  });

  it('template is never asked for at an address that nobody has opened, while there is another', async () => {
    const routes = {
      '/book': { status: 303, headers: { location: '/items/5/delete?ask=1' } },
      '/items/5/delete': { page: {} },
    };
    const { site, tab } = await browsed('Inertia', [], { routes });
    await site.forget();
    await tab.click('#save');
    await untilTitleSaved(tab, 'Page /items/5/delete?ask=1');
    expect((await site.log()).filter((line) => /^GET \/(items|today)/.test(line))).to.deep.equal([
      'GET /items/5/delete?ask=1',
      'GET /today',
    ]);
  });

  it('form keeps its text when an ended session sends it to a page with no sign-in form', async () => {
    const routes = { '/book': { status: 303, headers: { location: '/public' } } };
    const { visitor, tab } = await browsed('Inertia', [], { routes });
    await tab.type('[name=client]', 'Ann');
    await visitor.setUser('');
    await tab.click('#save');
    await tab.untilText('may have been saved', BANNER);
    expect(await tab.text(), 'nothing of hers is shown to a visitor').not.to.include('Ann');
    await untilDrafts(tab, 1);
    await visitor.setUser('alice');
    await tab.goto('/today');
    await tab.untilText('Ann', BANNER);
  });

  it('validation errors leave the text in its form, and are not saved', async () => {
    const { site, tab } = await browsed('Inertia');
    await site.route('/book', { status: 303, headers: { location: '/today' } });
    await site.route('/today', { page: { errors: { client: 'Too short' } } });
    await declare(site, tab);
    await tab.type('[name=client]', 'A');
    await recover(site, tab);
    await tab.click('#save');
    await tab.untilText('Too short');
    await tab.provider('check');
    expect(await tab.draftCount()).to.equal(1);
    expect(await tab.stored()).not.to.include('Too short');
  });
});

describe('a part that has no copy', () => {
  const TARGET = '<div id="target">As it was</div>';
  const parts = {
    'htmx 2': [
      `<button id="part" hx-get="/part" hx-target="#target">Part</button>${TARGET}`,
      'htmx:afterRequest',
    ],
    'htmx 4': [
      `<button id="part" hx-get="/part" hx-target="#target">Part</button>${TARGET}`,
      'htmx:finally:request',
    ],
    Turbo: [
      '<turbo-frame id="target">As it was <a id="part" href="/part">Part</a></turbo-frame>',
      'turbo:fetch-request-error',
    ],
    Unpoly: [`<a id="part" href="/part" up-target="#target">Part</a>${TARGET}`, 'up:request:loaded'],
  };
  for (const [framework, [more, ended]] of Object.entries(parts)) {
    it(`leaves the page as it is under ${framework}, and the banner explains`, async () => {
      const { site, tab } = await browsed(framework, [], { more });
      await tab.eval((type) => addEventListener(type, () => setTimeout(() => (window.ended = true))), ended);
      await site.fail(502);
      await tab.click('#part');
      await tab.until(() => window.ended);
      await tab.untilText('The service is down', BANNER);
      expect(await tab.text('#target')).to.include('As it was');
    });
  }
});

describe('the page that a swapped sign-in leads to', () => {
  it("is saved though word of the form's answer is just behind its announcement", async () => {
    const slowCookies = `const get = self.cookieStore?.get.bind(cookieStore);
      if (get) cookieStore.get = (name) => new Promise((resolve) => setTimeout(resolve, 200, get(name)));`;
    const signsIn = { status: 303, headers: { location: '/staff', ...AS_BOB } };
    const { tab } = await journey({
      head: '<script src="/htmx.js"></script>',
      body: '<form method="post" action="/login" hx-boost="true"><button id="switch">Sign in</button></form>',
      routes: { ...workerWith(slowCookies), '/login': signsIn },
    });
    await tab.tapMessages((message) => {
      const tellStatus = () => navigator.serviceWorker.controller.postMessage(window.answer);
      if (message.body?.user === 'bob' && !window.isNamed) {
        window.isNamed = true;
        if (window.answer) queueMicrotask(tellStatus);
      }
      if (message.body !== 200 || window.isNamed) return true;
      window.answer = message;
      return false;
    });
    await tab.click('#switch');
    await untilSaved(tab, '/staff');
  });
});

describe("htmx 4's", () => {
  it('two buttons with one URL keep their own fragments', async () => {
    const button = (id) => `<button id="${id}" hx-get="/part" hx-target="#target">${id}</button>`;
    const { site, tab } = await browsed('htmx 4', [], {
      more: `${button('one')}${button('two')}<div id="target"></div>`,
      routes: { '/part': ({ headers }) => ({ body: `For ${headers['hx-source']}` }) },
    });
    const press = async (id) => {
      await tab.click(`#${id}`);
      await tab.untilText(`For button#${id}`, '#target');
      await until(async () => (await tab.stored()).includes(`For button#${id}`));
    };
    for (const id of ['one', 'two']) await press(id);
    await site.fail(502);
    for (const id of ['one', 'two']) await press(id);
  });

  it('Back, which asks the server, gets the copy', async () => {
    const { site, tab } = await browsed('htmx 4', ['rooms', 'staff'], { goesBack: true });
    await site.fail(502);
    await tab.pressBack();
    await untilShown(tab, 'Page /rooms');
    await tab.untilText('saved copy from', BANNER);
  });

  it("form is followed once beside the extension that fires version 2's events", async () => {
    const head = '<script src="/node_modules/htmx.org/dist/ext/htmx-2-compat.js" defer></script>';
    const { site, tab } = await browsed('htmx 4', [], { head });
    await tab.type('[name=client]', 'Ann');
    await site.fail(502);
    await tab.click('#save');
    await expectFormAsItWas(tab, 'may have been saved');
  });
});
