import {
  comeBack,
  declare,
  engine,
  expect,
  journey,
  posts,
  recover,
  until,
  untilDrafts,
} from '../support/journey.js';

const MAYBE = 'may have been saved';
const BANNER = 'incident-banner';
const form = (attributes = '', more = '<button id="save">Save</button>') =>
  `<form method="post" action="/book" ${attributes}><input type="hidden" name="token" value="first">
    <input name="client"><textarea name="note"></textarea>${more}</form>`;
const SAVE_BY_SCRIPT = '<button id="save" type="button" onclick="form.submit()">Save</button>';
const redirect = (location, status = 303) => ({ status, headers: { location } });

const SENDERS = {
  'the browser': {},
  Turbo: {
    head: '<script src="/turbo.js"></script><meta name="turbo-prefetch" content="false">',
    body: form(),
  },
  htmx: { head: '<script src="/htmx.js"></script>', body: form('hx-boost="true"') },
};

/** Gives the page after the form a copy, and has the worker itself bring the form. */
const BOTH_PAGES = { visit: ['/booked', '/today'] };

async function typed(options) {
  const trip = await journey(options);
  await trip.tab.type('[name=client]', 'Ann');
  return trip;
}

async function expectKept({ site, tab }) {
  await tab.untilText(MAYBE, BANNER);
  expect([await tab.text('h1'), await tab.value('[name=client]')]).to.deep.equal(['Page /today', 'Ann']);
  expect(await posts(site)).to.have.length(1);
}

describe('the first Save of an outage keeps its page, and says that it may have been saved', () => {
  for (const [sender, markup] of Object.entries(SENDERS)) {
    it(`when ${sender} sends it into a 502 or finds no server, and it can be sent after the return with no reload`, async () => {
      const { site, tab } = await typed({ ...markup, ...BOTH_PAGES });
      await site.fail(502);
      await tab.click('#save');
      await expectKept({ site, tab });
      await tab.provider('check');
      await site.fail(502);
      await tab.fetch('/api/staff');
      await tab.untilPhase('incident');
      await tab.click('#save');
      expect(await tab.untilText(MAYBE, BANNER)).not.to.include('not sent');

      await recover(site, tab);
      expect(await tab.untilText('You can send', BANNER))
        .to.include(MAYBE)
        .and.not.include('Reload');
      await tab.click('#save');
      await tab.untilText('Page /booked');
      expect(await posts(site)).to.have.length(2);
      await untilDrafts(tab, 0);
      await until(async () => !(await tab.text(BANNER)));
      await tab.ready();

      await tab.type('[name=client]', 'Jo');
      await site.fail('refuse');
      await tab.click('#save');
      await tab.untilText(MAYBE, BANNER);
      expect(await tab.value('[name=client]'), 'with no server').to.equal('Jo');
    });
  }

  const pages = {
    'from a page that sends no referrer': { headers: { 'referrer-policy': 'no-referrer' } },
    'as multipart by form.submit(), from a page that has changed its address': {
      head: '<script>history.pushState(0, "", "?utm_x=2")</script>',
      body: form('enctype="multipart/form-data"', SAVE_BY_SCRIPT),
    },
  };
  for (const [how, options] of Object.entries(pages)) {
    it(`when it is sent ${how}, and the copies stay readable`, async () => {
      const { site, tab } = await typed({ ...options, ...BOTH_PAGES });
      await site.fail(504);
      await tab.click('#save');
      await expectKept({ site, tab });
      await tab.untilPhase('incident');
      expect(await tab.goto('/booked')).to.equal(200);
    });
  }

  it('and can send it again, though the site guards against a second click', async () => {
    const once = `if (dataset.submitted) return false; dataset.submitted = 1;
      setTimeout(() => Object.assign(save, { disabled: true, textContent: 'Saving…' }))`;
    const { site, tab } = await typed({
      body: form(`onsubmit="${once}"`),
      routes: { '/book': { status: 502 } },
    });
    await tab.click('#save');
    await tab.untilText(MAYBE, BANNER);
    await site.route('/book', null);
    expect(await tab.text('#save')).to.equal('Save');
    await tab.click('#save');
    await tab.untilText('Page /booked');
  });

  it('when its request gets to the worker before its announcement', async () => {
    const head = `<script>const { postMessage } = ServiceWorker.prototype;
      ServiceWorker.prototype.postMessage = function (data) {
        const post = () => postMessage.call(this, data);
        data.type === 'expectForm' ? setTimeout(post, 20) : post() }</script>`;
    const trip = await typed({ head });
    await trip.site.fail(502);
    await trip.tab.click('#save');
    await expectKept(trip);
  });

  it('when the worker has stopped', async () => {
    const trip = await typed();
    await trip.site.fail(502);
    await trip.tab.stopWorker();
    await trip.tab.click('#save');
    await expectKept(trip);
  });

  it('behind a question that stays open for three seconds', async () => {
    await engine.needs('a dialog');
    const trip = await typed({ body: form('onsubmit="return confirm(3000)"') });
    await trip.site.fail(502);
    await trip.tab.click('#save');
    await expectKept(trip);
    await untilDrafts(trip.tab, 1);
  });

  it('when a 307 has sent it on', async () => {
    const { tab } = await typed({ routes: { '/book': redirect('/v2', 307), '/v2': { status: 502 } } });
    await tab.click('#save');
    await tab.untilText(MAYBE, BANNER);
  });

  it('when the form has nothing but a button', async () => {
    const { site, tab } = await journey();
    await site.fail(502);
    await tab.click('#save');
    await tab.untilText(MAYBE, BANNER);
    expect(await tab.draftCount()).to.equal(0);
  });

  it('when a script sends it and empties the form, whose text is then offered', async () => {
    await engine.needs("a response's status");
    const send = `event.preventDefault(); fetch('/api/a', { method: 'POST' }).then((answer) => answer.text()); reset(); save.disabled = true`;
    const { site, tab } = await typed({ body: form(`onsubmit="${send}"`) });
    await site.fail(502);
    await tab.click('#save');
    expect(await tab.untilText('Ann', BANNER)).to.include(MAYBE);
    await tab.pressInBanner('restore');
    expect([await tab.value('[name=client]'), await tab.eval(() => window.save.disabled)]).to.deep.equal([
      'Ann',
      false,
    ]);
  });
});

describe('a form whose POST alone fails', () => {
  const failures = {
    'a reset, which keeps its page,': [{ reset: true }, MAYBE],
    'a 429, which is shown as it is,': [{ status: 429, body: 'Our own error' }, 'Our own error'],
  };
  for (const [name, [reply, words]] of Object.entries(failures)) {
    it(`with ${name} is offered when the form is opened again, and not put back unasked`, async () => {
      const { tab } = await typed({ routes: { '/book': reply } });
      await tab.click('#save');
      await tab.untilText(words);
      await tab.goto('/rooms');
      await tab.goto('/today');
      expect(await tab.untilText('Ann', BANNER)).to.include(MAYBE);
      expect(await tab.value('[name=client]')).to.equal('');
      await tab.pressInBanner('restore');
      expect(await tab.value('[name=client]')).to.equal('Ann');
      expect(await tab.untilText('put back', BANNER)).to.include(MAYBE);
    });
  }

  it('is kept though its tab is closed on the error page, and the next page says where', async () => {
    const { visitor, tab } = await typed({ routes: { '/book': { status: 500, body: 'Our own error' } } });
    await tab.follow('#save');
    await tab.close();
    const next = await visitor.open('/rooms');
    expect(await next.untilText(MAYBE, BANNER)).to.include('Page /today');
    await next.follow(`${BANNER} >>> a`);
    expect(await next.untilText('Ann', BANNER)).to.include(MAYBE);
    expect(await next.value('[name=client]')).to.equal('');
    await next.goto('/rooms');
    expect(await next.text(BANNER)).to.equal('');
  });

  it('says that it went through after all, where the form shows that', async () => {
    const { site, tab } = await typed({ body: form(), routes: { '/book': { status: 504 } } });
    await tab.click('#save');
    await tab.untilText(MAYBE, BANNER);
    await site.configure({ body: form().replace('name="client"', 'name="client" value="Ann"') });
    await tab.goto('/today');
    expect(await tab.untilText('went through', BANNER)).not.to.include(MAYBE);
    await untilDrafts(tab, 0);
  });

  it("is not taken for saved because the site's own script remembers its text", async () => {
    const body = `${form('', '<div id="rich" contenteditable></div><button id="save">Save</button>')}
      <script>rich.innerHTML = localStorage.text ?? ''; rich.oninput = () => (localStorage.text = rich.innerHTML)</script>`;
    const { tab } = await journey({ body, routes: { '/book': { status: 502 } } });
    await tab.type('#rich', 'Words');
    await tab.click('#save');
    await tab.untilText(MAYBE, BANNER);
    await tab.goto('/today');
    expect(await tab.untilText(MAYBE, BANNER)).not.to.include('went through');
    expect(await tab.draftCount()).to.equal(1);
  });

  it("keeps its text when Turbo shows the application's error in its place", async () => {
    const { tab } = await typed({
      ...SENDERS.Turbo,
      routes: { '/book': { status: 500, body: 'Our own error' } },
    });
    await tab.click('#save');
    await tab.untilText('Our own error');
    await tab.goto('/today');
    expect(await tab.untilText('Ann', BANNER)).to.include(MAYBE);
  });

  describe('and is sent again from the error page', () => {
    /** As the browser does on a reload. Its own question cannot be answered under automation. */
    const resend = async (tab, fields) => {
      await tab.eval((fields) => {
        const inputs = Object.entries(fields).map(
          ([name, value]) => `<input name="${name}" value="${value}">`,
        );
        document.body.innerHTML = `<form method="post" action="/book">${inputs.join('')}<button>Send</button></form>`;
      }, fields);
      await tab.follow('button');
    };
    const SAME = { token: 'first', client: 'Ann', note: '' };

    async function failed(options) {
      const { site, tab } = await typed({
        ...options,
        routes: { '/book': { status: 500, body: 'Our own error' } },
      });
      await tab.follow('#save');
      await until(async () => (await tab.stored()).includes('"failedForm":"http'));
      await tab.stopWorkerIfAble();
      return { site, tab };
    }

    it('leaves the copies readable', async () => {
      const { site, tab } = await failed();
      await site.fail(502);
      await resend(tab, SAME);
      expect(await tab.goto('/today')).to.equal(200);
      await tab.untilText('Ann', BANNER);
    });

    it('keeps its text if the server turns it down', async () => {
      const { site, tab } = await failed();
      await site.route('/book', null);
      await resend(tab, { ...SAME, token: 'expired' });
      await tab.untilText('Old token');
      await tab.goto('/today');
      await tab.untilText('Ann', BANNER);
    });

    it('is told from a sign-in form that posts to the same URL', async () => {
      const { site, tab } = await failed(BOTH_PAGES);
      await site.fail(502);
      await resend(tab, { token: 'first', name: 'bob', secret: 'x' });
      await until(async () => (await tab.stored()).includes('"withheld":true'));
      expect(await tab.goto('/booked')).to.equal(503);
    });

    it('ends once it has gone through', async () => {
      const { site, tab } = await failed();
      await site.route('/book', null);
      await resend(tab, SAME);
      await untilDrafts(tab, 0);
    });
  });
});

describe('a form that has arrived', () => {
  for (const [sender, markup] of Object.entries(SENDERS)) {
    it(`by ${sender} leaves nothing, and word that the copy is older if the page after it fails`, async () => {
      const { site, tab } = await typed(markup);
      await tab.click('#save');
      await tab.untilText('Page /booked');
      await untilDrafts(tab, 0);
      await tab.goto('/today');
      expect(await tab.text(BANNER)).to.equal('');
      expect(await tab.stored()).not.to.include('Ann');
      // A page's redirect that is slow to come back cannot be told from one to another site.
      if (sender !== 'the browser')
        expect(await tab.eval(() => indexedDB.databases().then(JSON.stringify))).not.to.include('drafts');

      await site.route('/book', redirect('/today'));
      await site.route('/today', { status: 502 });
      await tab.type('[name=client]', 'Jo');
      await tab.click('#save');
      expect(await tab.untilText('went through', BANNER)).to.include('older');
      expect(await tab.value('[name=client]')).to.equal('');
      await untilDrafts(tab, 0);
    });
  }

  it('is told by the fallback page, when the page after it has no copy', async () => {
    const { site, tab } = await typed({
      routes: { '/book': redirect('/booking/7'), '/booking/7': { status: 502 } },
    });
    for (const path of ['/', '/today']) await site.route(path, { status: 502 });
    await tab.follow('#save');
    await tab.untilText('Your change went through');
    await tab.goto('/today');
    expect([await tab.value('[name=client]'), await tab.draftCount()]).to.deep.equal(['', 0]);
  });

  it('leaves nothing after a page of thanks, or a validation error that shows its text', async () => {
    const answers = {
      'with no provider': { body: 'Thank you' },
      'behind a redirect': redirect('/thanks'),
      'with the provider': { page: { body: 'Thank you' } },
    };
    const { site, tab } = await journey({ routes: { '/thanks': { body: 'Thank you' } } });
    for (const [earlier, [which, reply]] of Object.entries(answers).entries()) {
      await site.route('/book', reply);
      await tab.type('[name=client]', 'Ann');
      await tab.follow('#save');
      await until(
        async () => (await tab.stored()).match(/"arrived"/g)?.length > earlier,
        `the page ${which}`,
      );
      await tab.goto('/today');
      expect([await tab.text(BANNER), await tab.draftCount()], which).to.deep.equal(['', 0]);
    }

    const echo = form().replace('name="client"', 'name="client" value="Ann"');
    await site.route('/book', { status: 422, page: { body: echo } });
    await tab.type('[name=client]', 'Ann');
    await tab.follow('#save');
    await untilDrafts(tab, 0);
    expect(await tab.text(BANNER), 'a validation error').to.equal('');
  });

  it("ends its own text, even by form.submit() after it was refused, and not that of the page's other form", async () => {
    const body = `${form('', `${SAVE_BY_SCRIPT}<button id="send">Send</button>`)}
      <form method="post" action="/comment"><input name="comment"></form>`;
    const { site, tab } = await typed({ body });
    await declare(site, tab);
    await tab.click('#save');
    await tab.untilText('not sent', BANNER);
    await recover(site, tab);
    await tab.click('#save');
    await tab.untilText('Page /booked');
    await untilDrafts(tab, 0);
    await tab.goto('/today');
    expect([await tab.value('[name=client]'), await tab.text(BANNER)], 'by form.submit()').to.deep.equal([
      '',
      '',
    ]);

    await tab.type('[name=client]', 'Jo');
    await declare(site, tab);
    await tab.type('[name=comment]', 'Later');
    await recover(site, tab);
    await tab.follow('#send');
    await tab.goto('/today');
    expect(
      [await tab.value('[name=client]'), await tab.value('[name=comment]')],
      'beside another form',
    ).to.deep.equal(['', 'Later']);
  });

  it('does not mix into the next booking, which meets the outage, by Back', async () => {
    const { site, tab } = await journey({ goesBack: true, routes: { '/book': redirect('/today') } });
    await tab.type('[name=client]', 'First');
    await tab.type('[name=note]', 'Of the first');
    await tab.follow('#save');
    await tab.type('[name=client]', 'Second');
    await site.route('/book', { status: 500, body: 'Our own error' });
    await tab.follow('#save');
    await site.fail(502);
    // To the first booking's page, where the browser has kept an entry for that.
    await tab.pressBack(2);
    expect(await tab.untilText('put back', BANNER)).to.include(MAYBE);
    expect([await tab.value('[name=client]'), await tab.value('[name=note]')]).to.deep.equal(['Second', '']);
  });
});

describe('a form that leads to a sign-in page', () => {
  async function sessionEnded(options) {
    const trip = await typed(options);
    await declare(trip.site, trip.tab);
    await trip.visitor.setUser('');
    await recover(trip.site, trip.tab);
    return trip;
  }
  async function expectBack(tab) {
    await tab.goto('/today');
    expect(await tab.untilText('put back', BANNER)).to.include('not been sent');
    expect(await tab.value('[name=client]')).to.equal('Ann');
  }

  for (const [sender, markup] of Object.entries(SENDERS)) {
    it(`by ${sender} is back in its form after signing in`, async () => {
      const { visitor, tab } = await sessionEnded(markup);
      await tab.click('#save');
      await tab.until(() => document.querySelector('[name=user]'));
      await visitor.setUser('alice');
      await expectBack(tab);
    });
  }

  it('says so there if it has the provider, also with no outage', async () => {
    const signIn = {
      page: { body: '<form method="post"><input name="user"><input type="password"></form>' },
    };
    const { visitor, tab } = await typed({ routes: { '/book': redirect('/enter'), '/enter': signIn } });
    await visitor.setUser('');
    await tab.follow('#save');
    expect(await tab.untilText('need to sign in', BANNER)).not.to.include('Ann');
    await visitor.setUser('alice');
    await tab.goto('/rooms');
    expect(await tab.text(BANNER))
      .to.include('not been sent')
      .and.include('Page /today');
    await expectBack(tab);
  });
});

describe('a form that leads to another site', () => {
  /** Sends it, and gives a second tab. The other site links back to `wayBack`, and answers once the text is stored. */
  async function sentAway(wayBack) {
    const { site, visitor, tab } = await typed({ routes: { '/auth/callback': redirect('/rooms') } });
    const body = `<a href="${await site.origin()}${wayBack}">Continue</a>`;
    for (const path of ['/book', '/private'])
      await site.route(path, redirect(`${await site.elsewhere()}/far`));
    await site.route('/far', { body, hold: true });
    const other = await visitor.open('/rooms');
    await tab.show();
    await tab.eval(() => {
      // Otherwise the answer that is held back would be stored for being slow.
      const set = setTimeout;
      window.setTimeout = (action, ms) => (ms >= 1000 ? 0 : set(action, ms));
      set(() => document.querySelector('#save').click());
    });
    await untilDrafts(other, 1);
    await site.route('/far', { body });
    await site.release('/far');
    await tab.untilText('Continue');
    return { tab, other };
  }
  async function expectOffered(tab) {
    await tab.goto('/today');
    expect(await tab.untilText('Ann', BANNER)).to.include(MAYBE);
    expect(await tab.value('[name=client]')).to.equal('');
  }

  it('is back in its form after a sign-in there, though the worker has slept', async () => {
    const { tab, other } = await sentAway('/auth/callback?code=1');
    await other.stopWorkerIfAble();
    await tab.follow('a');
    await tab.goto('/today');
    expect(await tab.untilText('put back', BANNER)).to.include('not been sent');
    expect(await tab.value('[name=client]')).to.equal('Ann');
  });

  it('outlives its tab, and is only offered after a sign-in that has another cause', async () => {
    const { tab, other } = await sentAway('/auth/callback?code=1');
    await tab.close();
    await other.stopWorkerIfAble();
    await other.goto('/private', { ready: false });
    await other.follow('a');
    await expectOffered(other);
  });

  for (const wayBack of ['/booked', '/today'])
    it(`leaves the disk on a return to ${wayBack} with no sign of a sign-in, and is offered in that tab`, async () => {
      const { tab, other } = await sentAway(wayBack);
      await tab.follow('a');
      await untilDrafts(other, 0);
      if (wayBack !== '/today') expect(await tab.text(BANNER)).to.equal('');
      await expectOffered(tab);
    });
});

describe('passing a form on', () => {
  it('delivers a file whole, with its cookies and origin, and leaves a large one to the browser but still offers its text', async () => {
    const body = form(
      'enctype="multipart/form-data"',
      '<input type="file" name="scan"><button id="save">Save</button>',
    );
    const { site, tab } = await typed({ body, routes: { '/book': redirect('/today') } });
    await tab.attach('[name=scan]', 'scan.txt', 1e6);
    await tab.follow('#save');
    const [{ size, user, headers }, ...more] = await posts(site);
    expect(size).to.be.within(1e6, 1e6 + 2000);
    expect([user, headers.origin, more]).to.deep.equal(['alice', await site.origin(), []]);

    await tab.type('[name=client]', 'Jo');
    await tab.attach('[name=scan]', 'film.txt', 6e6);
    await site.fail(502);
    await tab.follow('#save');
    expect(await tab.text(), 'a large upload').to.include('Proxy error');
    await tab.goto('/today');
    expect(await tab.untilText('Jo', BANNER), 'a large upload')
      .to.include(MAYBE)
      .and.include('film.txt');
  });

  it("leaves another site's POST alone, whatever its referrer policy, even just after one was announced", async () => {
    const { site, visitor, tab } = await typed({ routes: { '/book': { status: 502, body: 'Proxy error' } } });
    const elsewhere = (await site.elsewhere()).replace('127.0.0.1', 'localhost');
    const body = `<form method="post" action="${await site.origin()}/book"><button>Go</button></form>`;
    const other = await visitor.newTab({ window: true });
    for (const policy of ['no-referrer', 'origin']) {
      await site.route('/theirs', { body, headers: { 'referrer-policy': policy } });
      await other.goto(`${elsewhere}/theirs`);
      await site.forget();
      // The same fields would not be announced twice in a row.
      await tab.paste('[name=note]', policy);
      await tab.eval(() => void new FormData(document.forms[0]));
      await other.follow('button');
      expect(await other.text(), policy).to.equal('Proxy error');
      expect(
        (await posts(site)).map(({ headers }) => headers['sec-fetch-site']),
        policy,
      ).to.deep.equal(['cross-site']);
      expect(await tab.text(BANNER), policy).to.equal('');
    }
  });

  const clearing = { 'clear-site-data': '"storage"' };
  const routesThatClear = {
    'its answer': { '/book': { status: 303, headers: { location: '/booked', ...clearing } } },
    'the page after it': { '/book': redirect('/closed'), '/closed': { body: 'Closed', headers: clearing } },
  };
  for (const [which, routes] of Object.entries(routesThatClear)) {
    it(`lands, and sends it once, when ${which} has Clear-Site-Data`, async () => {
      const { site, tab } = await typed({ routes });
      await tab.eval(() => void (window.before = true));
      await site.forget();
      await tab.click('#save');
      await until(async () => (await site.log()).some((line) => /^GET .(today|booked|closed)/.test(line)));
      await tab.until(() => !window.before && document.readyState === 'complete');
      expect(await posts(site)).to.have.length(1);
    });
  }

  it('waits as long as the server takes', async () => {
    const { site, tab } = await typed({
      routes: { '/book': { hold: true, ...redirect('/booked') } },
      attributes: { timeout: 0.2 },
    });
    await site.forget();
    await tab.eval(() => void setTimeout(() => document.querySelector('#save').click()));
    await until(async () => (await site.log()).includes('HEAD /'));
    await site.release('/book');
    await tab.untilText('Page /booked');
    await untilDrafts(tab, 0);
  });
});

describe('without a service worker', () => {
  it('a form that arrives leaves nothing, and one that fails is offered', async () => {
    const { site, tab } = await typed({ insecure: true });
    await tab.follow('#save');
    expect(await tab.draftCount()).to.equal(0);

    await tab.goto('/today');
    await tab.type('[name=client]', 'Jo');
    await site.fail(502);
    await tab.follow('#save');
    await site.mend();
    await tab.goto('/booked');
    await tab.goto('/today');
    expect(await tab.untilText('Jo', BANNER)).to.include(MAYBE);
  });

  it('a form that was refused and then sent by form.submit() is not put back', async () => {
    const body = form('', SAVE_BY_SCRIPT);
    const { site, tab } = await typed({ insecure: true, body });
    await declare(site, tab);
    await recover(site, tab);
    await tab.follow('#save');
    await comeBack(site, tab);
    await tab.goto('/today');
    expect([await tab.value('[name=client]'), await tab.draftCount()]).to.deep.equal(['', 0]);
  });
});

describe('text that has met trouble outlasts', () => {
  async function owed(options) {
    const trip = await typed(options);
    await declare(trip.site, trip.tab);
    await recover(trip.site, trip.tab);
    return trip;
  }
  const post = `fetch('/api/a', { method: 'POST' }).then((answer) => answer.text())`;

  it('a write that does not show it to be saved', async () => {
    const writes = {
      preview: form(
        'id="preview"',
        '<button formaction="/api/preview" formtarget="view">Preview</button><iframe name="view" height="20"></iframe>',
      ),
      // Its Save is not valid, so only the tracker's request leaves.
      tracker: form('id="tracker"', `<input required><button onclick="${post}">Save</button>`),
      // It gets a 200, and leaves the text in the form.
      script: form(`id="script" onsubmit="event.preventDefault(); ${post}"`, '<button>Save</button>'),
    };
    const names = Object.keys(writes);
    const { site, tab } = await journey({ body: Object.values(writes).join('') });
    for (const name of names) await tab.paste(`#${name} [name=client]`, `Ann of ${name}`);
    await declare(site, tab);
    await recover(site, tab);
    for (const name of names) {
      const isDoubted = (line) => line.includes(`Ann of ${name}`) && line.includes('"status":"unconfirmed"');
      await tab.click(`#${name} button`);
      await until(
        async () => (await tab.stored()).split('\n').some(isDoubted),
        `the ${name} to be unconfirmed`,
      );
    }
    await tab.goto('/today');
    for (const name of names) await tab.untilText(`Ann of ${name}`, BANNER);
  });

  for (const [way, send] of Object.entries({
    'as a beacon': () => `navigator.sendBeacon('/api/a')`,
    'to another host': (other) => `fetch('${other}/api/a', { method: 'POST', mode: 'no-cors' }).then(String)`,
    'to another host that is slow': (other) =>
      `fetch('${other}/slow', { method: 'POST' }).then((answer) => answer.text())`,
    'by a socket, and empties a field': () => `client.value = ''`,
    'as a beacon, and presses Close': () => `navigator.sendBeacon('/api/a'); closer.click()`,
    'and leaves at once': () => `fetch('/api/a', { method: 'POST', keepalive: true }); location = '/booked'`,
  }))
    it(`a script that sends it ${way}, after which it is no longer called unsent`, async () => {
      const { site, tab } = await owed({
        body: `${form()}<button id="closer">Close</button>`,
        routes: { '/slow': { body: 'ok', stall: 2500, headers: { 'access-control-allow-origin': '*' } } },
      });
      await untilDrafts(tab, 1);
      await tab.eval(
        (code) => document.forms[0].setAttribute('onsubmit', `event.preventDefault(); ${code}`),
        send(await site.elsewhere()),
      );
      // In WebKit, a reading that is frozen with its page blocks the next page's.
      await tab[way.includes('leaves') ? 'follow' : 'click']('#save');
      await until(async () => /status\W+unconfirmed/.test(await tab.stored()));
      await tab.goto('/today');
      expect(await tab.untilText('Ann', BANNER)).to.include(MAYBE);
      expect(await tab.value('[name=client]')).to.equal('');
    });

  it('a script that turns it down, and is still called unsent', async () => {
    const { site, tab } = await owed({ body: form('onsubmit="event.preventDefault()"') });
    await tab.click('#save');
    await declare(site, tab);
    await tab.click('#save');
    expect(await tab.untilText('was not sent', BANNER)).not.to.include(MAYBE);
  });

  it('a script that checks it with the server and then sends it, to an ended session', async () => {
    const check = `event.preventDefault(); onsubmit = null; fetch('/api/a').then((a) => a.text()).then(() => requestSubmit())`;
    const { visitor, tab } = await owed({ body: form(`onsubmit="${check}"`) });
    await visitor.setUser('');
    await tab.follow('#save');
    await visitor.setUser('alice');
    await tab.goto('/today');
    await tab.untilValue('[name=client]', 'Ann');
    expect(await tab.untilText('not been sent', BANNER)).not.to.include(MAYBE);
  });

  it('everything but a script that sends it and then empties the form', async () => {
    await engine.needs("a response's status");
    const { tab } = await owed({
      body: form(`onsubmit="event.preventDefault(); ${post}.then(() => reset())"`),
    });
    await untilDrafts(tab, 1);
    await tab.click('#save');
    await untilDrafts(tab, 0);
  });

  it('the arrival of its earlier state, when the person has typed on', async () => {
    const { site, tab } = await owed({
      ...SENDERS.htmx,
      routes: { '/book': { hold: true, ...redirect('/booked') } },
    });
    await tab.click('#save');
    await until(async () => (await posts(site)).length);
    await tab.type('[name=note]', 'Typed on');
    await until(async () => (await tab.stored()).includes('Typed on'));
    await site.release('/book');
    await tab.untilText('Page /booked');
    await tab.goto('/today');
    await tab.untilText('Typed on', BANNER);
  });
});

describe("a script's form on a healthy site", () => {
  const sending = (then) =>
    form(`onsubmit="event.preventDefault(); fetch('/book', { method: 'POST' }).then(${then})"`);

  it('leaves nothing when it goes on to another page without reading its answer', async () => {
    const routes = { '/book': { type: 'application/json', body: '{}' } };
    const { tab } = await typed({ body: sending("() => (location = '/booked')"), routes });
    await tab.follow('#save');
    expect([await tab.text(BANNER), await tab.draftCount()]).to.deep.equal(['', 0]);
  });

  it('leaves nothing, in the next outage either, when a button outside any form has saved it', async () => {
    await engine.needs("a response's status");
    const save = `fetch('/api/a', { method: 'POST' }).then((answer) => answer.text())`;
    const { site, tab } = await typed({
      body: `<input name="client"><button id="save" onclick="${save}">Save</button>`,
    });
    await tab.click('#save');
    await until(async () => (await posts(site)).length && !(await tab.draftCount()));
    await declare(site, tab);
    await recover(site, tab);
    expect([await tab.text(BANNER), await tab.draftCount()]).to.deep.equal(['', 0]);
  });

  it('is offered when the person has left while it hung', async () => {
    const { tab } = await typed({ body: sending('() => {}'), routes: { '/book': { hold: true } } });
    await tab.click('#save');
    await until(async () => (await tab.stored()).includes('"lasting":true'));
    await tab.goto('/today');
    expect(await tab.untilText('Ann', BANNER)).to.include(MAYBE);
  });

  it('is offered after it has led to signing in', async () => {
    const { visitor, tab } = await typed({
      body: sending('(answer) => answer.text().then(() => (location = answer.url))'),
    });
    await visitor.setUser('');
    await tab.follow('#save');
    await tab.type('[name=user]', 'alice');
    await tab.follow('button');
    await tab.goto('/today');
    await tab.untilText('Ann', BANNER);
  });
});

it('a page of thanks that shows the filled form again has no unsent text in the next outage', async () => {
  const thanks = form().replace('name="client"', 'name="client" value="Ann"');
  const { site, tab } = await typed({ routes: { '/book': { page: { body: thanks } } } });
  await tab.follow('#save');
  await declare(site, tab);
  await recover(site, tab);
  expect([await tab.text(BANNER), await tab.draftCount()]).to.deep.equal(['', 0]);
});
