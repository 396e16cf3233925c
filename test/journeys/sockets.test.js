import {
  declare,
  engine,
  expect,
  HALF_DRAWS,
  journey,
  recover,
  remote,
  tidy,
  until,
  workerWith,
} from '../support/journey.js';

const QUICK = 'baseSeconds: 0.02, capSeconds: 0.1';

async function withSocket({
  code = (url) => `window.socket = new ReconnectingSocket('${url}', { ${QUICK} })`,
  head = '',
  body = () => '',
  ...options
} = {}) {
  const server = await tidy(remote('SocketServer').start());
  const url = await server.url();
  const script = `<script type="module">import { ReconnectingSocket } from '/offline-mode/offline-mode-socket.js'; ${code(url)}</script>`;
  const trip = await journey({ head: head + script, body: body(url), ...options });
  await until(() => server.open());
  return { ...trip, server, attempts: async () => (await server.attempts()).length };
}

describe('a socket on a page with the provider', () => {
  it("is quiet through an incident that it is the first to feel, on a copy too, returns at this browser's exit, and stays open through one that does not drop it", async () => {
    const { site, tab, server, attempts } = await withSocket({ routes: workerWith(HALF_DRAWS) });
    await site.setStatus({ available: false });
    await server.cut();
    await tab.untilPhase('incident');
    await tab.reload();
    await recover(site, tab, { maxSeconds: 3 });
    const { until: exit } = await tab.provider('state');
    await until(async () => (await attempts()) === 2);
    expect((await server.attempts())[1].at).to.be.at.least(exit);

    await tab.until(() => window.socket.readyState === 1);
    await declare(site, tab);
    await recover(site, tab);
    expect([await tab.eval(() => window.socket.readyState), await attempts()], 'not dropped').to.deep.equal([
      1, 2,
    ]);
  });

  it('leads to an undeclared outage being noticed, and then leaves the knocking to the probe', async () => {
    const { site, tab, server, attempts } = await withSocket();
    await site.fail(502);
    await server.behave('reject');
    await server.cut();
    await tab.untilPhase('incident');
    await until(async () => (await site.log()).filter((line) => line === 'HEAD /').length >= 4);
    expect(await attempts()).to.equal(5);
    await server.behave(null);
    await site.mend();
    await tab.until(() => window.socket.readyState === 1);
  });

  it('comes back in a hidden tab, once an undeclared outage is over', async () => {
    await engine.needs('a hidden tab');
    const { site, visitor, tab, server } = await withSocket();
    await visitor.newTab();
    await tab.until(() => document.hidden);
    await site.fail(502);
    await server.behave('reject');
    await server.cut();
    await tab.untilPhase('incident');
    await server.behave(undefined);
    await site.mend();
    await until(() => server.open());
  });

  it('comes back where the browser says "offline" all day', async () => {
    const head = "<script>Object.defineProperty(navigator, 'onLine', { value: false })</script>";
    const { tab, server, attempts } = await withSocket({ head });
    await tab.until(() => window.socket.readyState === WebSocket.OPEN);
    await server.cut();
    await until(async () => (await attempts()) > 1);
  });

  it('that gives up makes the banner say so, and offer a retry', async () => {
    const code = (url) => `window.socket = new ReconnectingSocket('${url}', { ${QUICK}, maxAttempts: 1 })`;
    const { tab, server } = await withSocket({ code });
    await server.behave('reject');
    await server.cut();
    await tab.untilText('Live updates have stopped', 'incident-banner');
    await server.behave(null);
    await tab.click('incident-banner >>> [part~=reconnect]');
    await tab.until(() => window.socket.readyState === 1);
    expect(await tab.text('incident-banner')).to.equal('');
  });

  it('makes the banner say so while its server keeps turning it away, and once it is refused for good', async () => {
    const code = (url) =>
      `window.socket = new ReconnectingSocket('${url}', { ${QUICK}, shouldReconnect: ({ code }) => code !== 4401 })`;
    const { tab, server } = await withSocket({ code });
    await server.behave('drop');
    await server.cut();
    await tab.untilText('Live updates have stopped', 'incident-banner');
    await server.behave(null);
    await until(async () => !(await tab.text('incident-banner')), 'the banner to go');
    await server.closeAll(4401);
    await tab.untilText('Live updates have stopped. Reload', 'incident-banner');
  });

  it('is fresh, as is the incident, after Back to a page in the back/forward cache', async () => {
    await engine.needs('the back/forward cache');
    const { site, tab, server, attempts } = await withSocket({
      goesBack: true,
      headers: { 'cache-control': 'private, no-cache' },
      attributes: { 'poll-interval': 1 },
    });
    await tab.eval(() => (window.sameDocument = true));
    await tab.goto('/welcome');
    await until(async () => !(await server.open()));
    await tab.back();
    expect(await tab.eval(() => window.sameDocument)).to.equal(true);
    await tab.until(() => window.socket.readyState === 1);
    expect(await attempts()).to.equal(2);

    await tab.goto('/welcome');
    await site.setStatus({ available: false });
    await tab.back();
    await tab.untilPhase('incident');
  });
});

describe('a socket drives', () => {
  const libraries = {
    'Turbo Streams': {
      head: '<script src="/turbo.js"></script>',
      code: (url) => `Turbo.connectStreamSource(new ReconnectingSocket('${url}', { ${QUICK} }))`,
      body: () => '<div id="list"></div>',
      update: (text) =>
        `<turbo-stream action="append" target="list"><template><p>${text}</p></template></turbo-stream>`,
    },
    "htmx 4's WebSocket extension": {
      head: '<script src="/htmx4.js"></script><script src="/node_modules/htmx.org/dist/ext/hx-ws.js"></script>',
      code: () =>
        `window.WebSocket = ReconnectingSocket; htmx.config.ws = { reconnectDelay: '1440m', reconnectMaxDelay: '1440m' }`,
      body: (url) => `<div hx-ws:connect="${url}"><div id="list"></div></div>`,
      update: (text) => `<div id="list" hx-swap-oob="beforeend"><p>${text}</p></div>`,
    },
    "htmx 2's WebSocket extension": {
      head: '<script src="/htmx.js"></script><script src="/htmx-ws.js"></script>',
      // With no delay of its own, a second socket from htmx would show at once.
      code: () =>
        `htmx.config.wsReconnectDelay = () => 0; htmx.createWebSocket = (url) => new ReconnectingSocket(url, { ${QUICK} })`,
      body: (url) => `<div hx-ext="ws" ws-connect="${url}"><div id="list"></div></div>`,
      update: (text) => `<div id="list" hx-swap-oob="beforeend"><p>${text}</p></div>`,
    },
  };
  for (const [name, { update, ...markup }] of Object.entries(libraries)) {
    it(`${name}, with each update once, across restarts`, async () => {
      const { tab, server } = await withSocket(markup);
      for (const text of ['one', 'two', 'three']) {
        await until(() => server.open());
        await server.broadcast(update(text));
        await tab.untilText(text, '#list');
        expect(await server.open()).to.equal(1);
        await server.restart();
      }
      expect(await tab.text('#list')).to.equal('one two three');
    });
  }
});
