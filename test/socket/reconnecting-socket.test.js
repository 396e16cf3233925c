import { oneEvent } from '@open-wc/testing';
import { ReconnectingSocket } from '../../dist/offline-mode-socket.js';
import { expect, remote, tidy, until } from '../support/journey.js';

const QUICK = { baseSeconds: 0.01, capSeconds: 0.05 };

async function connect(options, { manner, url = (address) => address } = {}) {
  const server = await tidy(remote('SocketServer').start());
  await server.behave(manner);
  const socket = await tidy(new ReconnectingSocket(url(await server.url()), { ...QUICK, ...options }));
  const heard = [];
  for (const type of ['open', 'message', 'close', 'giveup']) {
    socket.addEventListener(type, ({ data, code }) => heard.push(data ?? (code ? `close ${code}` : type)));
  }
  const opened = (times) => until(() => heard.filter((event) => event === 'open').length >= times);
  const attempts = async () => (await server.attempts()).length;
  return { server, socket, heard, opened, attempts };
}

/** Gives a socket that should be quiet the time in which another makes five attempts. */
async function aWhile() {
  const { attempts, socket } = await connect({}, { manner: 'drop' });
  await until(async () => (await attempts()) >= 5);
  socket.close();
}

/** Runs with every draw at one half, and gives the delays that the socket chose. */
async function delaysDuring(action) {
  const { random } = Math;
  const { setTimeout } = window;
  const delays = [];
  let drawn = false;
  Math.random = () => {
    drawn = new Error().stack.includes('offline-mode-socket');
    return drawn ? 0.5 : random();
  };
  window.setTimeout = (callback, ms) => {
    if (drawn) delays.push(ms);
    drawn = false;
    return setTimeout(callback, ms);
  };
  await action(delays).finally(() => {
    Math.random = random;
    window.setTimeout = setTimeout;
  });
  return delays;
}

describe('ReconnectingSocket', () => {
  afterEach(() => delete navigator.onLine);

  it('has the surface of a WebSocket', async () => {
    const { server, socket, opened } = await connect({ protocols: ['chat'] });
    for (const name of Object.keys(WebSocket.prototype)) expect(name in socket, name).to.equal(true);
    expect(() => socket.send('early')).to.throw('not open');
    socket.binaryType = 'arraybuffer';
    await opened(1);
    expect(socket).to.include({
      readyState: WebSocket.OPEN,
      protocol: 'chat',
      url: `${await server.url()}/`,
    });
    socket.send(Uint8Array.of(7));
    expect((await new Promise((resolve) => (socket.onmessage = resolve))).data).to.be.instanceOf(ArrayBuffer);
    expect(() => socket.close(1)).to.throw(DOMException);
    socket.close(4000, 'Done');
    expect(socket.readyState).to.equal(WebSocket.CLOSING);
    expect(await oneEvent(socket, 'close')).to.include({ code: 4000, wasClean: true });
    expect(socket.readyState).to.equal(WebSocket.CLOSED);
  });

  it('throws at once for a URL that is not a WebSocket URL, and for a senseless option', () => {
    for (const url of ['ftp://127.0.0.1/', 'ws://127.0.0.1/#part', 'ws://[']) {
      expect(() => new ReconnectingSocket(url))
        .to.throw(DOMException)
        .with.property('name', 'SyntaxError');
    }
    expect(() => new ReconnectingSocket('/live', { baseSeconds: 0 })).to.throw(RangeError, 'baseSeconds');
  });

  it('comes back after a restart, resyncs first, and replays nothing', async () => {
    const { server, socket, heard, opened } = await connect({
      resync: (connection) => connection.send('resync'),
    });
    socket.onopen = () => socket.send('hello');
    socket.onclose = () => expect(() => socket.send('lost')).to.throw('not open');
    await opened(1);
    await until(() => heard.includes('hello'));
    await server.restart();
    await until(async () => (await server.received()).length === 3);
    expect(await server.received()).to.deep.equal(['hello', 'resync', 'hello']);
    expect(heard.slice(0, 3)).to.deep.equal(['open', 'hello', 'close 1001']);
  });

  it('lets nothing else be sent until an async resync is done, and retries one that fails', async () => {
    const resyncs = [];
    const resync = (connection) =>
      new Promise((resolve, reject) => resyncs.push({ connection, resolve, reject }));
    const { server, socket, opened } = await connect({ resync });
    await opened(1);
    await server.cut();
    (await until(() => resyncs[0])).reject(new Error('No token'));
    const { connection, resolve } = await until(() => resyncs[1]);
    expect(() => socket.send('too soon')).to.throw('not open');
    resolve(connection.send('resync'));
    await opened(2);
    expect(await until(async () => (await server.received())[0])).to.equal('resync');
  });

  it('keeps its delays growing, up to the cap, when the server accepts and drops', async () => {
    const delays = await delaysDuring(async (seen) => {
      await connect({ baseSeconds: 0.01, capSeconds: 0.1 }, { manner: 'drop' });
      await until(() => seen.length >= 6);
    });
    expect(delays.slice(0, 6)).to.deep.equal([5, 10, 20, 40, 50, 50]);
  });

  it('starts its delays again after a stable connection', async () => {
    const delays = await delaysDuring(async (seen) => {
      const { server, socket } = await connect({ stableSeconds: 0.3 }, { manner: 'reject' });
      await until(() => seen.length >= 3);
      await server.behave(null);
      await until(() => socket.readyState === WebSocket.OPEN);
      const since = Date.now();
      await until(() => Date.now() - since > 300);
      seen.length = 0;
      await server.cut();
      await until(() => seen.length);
    });
    expect(delays[0]).to.equal(5);
  });

  it('skips the short windows when a stable connection on a page with the provider does not come straight back', async () => {
    // Not defined here, which is enough to show that the page is one of a fleet.
    const provider = document.createElement('offline-mode-provider');
    const delays = await delaysDuring(async (seen) => {
      const { server, opened } = await connect({ stableSeconds: 0.001, capSeconds: 1 });
      await opened(1);
      document.body.append(provider);
      await server.behave('reject');
      await server.cut();
      await until(() => seen.length >= 3);
    });
    provider.remove();
    expect(delays.slice(0, 3)).to.deep.equal([5, 80, 160]);
  });

  it('abandons a handshake that never completes', async () => {
    const { server, opened, attempts } = await connect({ timeoutSeconds: 0.3 }, { manner: 'stall' });
    await until(async () => (await attempts()) >= 2);
    await server.behave(null);
    await opened(1);
    await until(async () => (await server.open()) === 1);
  });

  it('finds a silent connection by its heartbeat, without waiting for close', async () => {
    const { server, heard, opened } = await connect({
      heartbeat: { intervalSeconds: 0.05, timeoutSeconds: 1, reply: 'pong' },
    });
    await until(async () => (await server.received()).length >= 3);
    expect(heard).to.deep.equal(['open']);
    await server.goSilent();
    await opened(2);
    expect(heard).to.deep.equal(['open', 'close 1001', 'open']);
  });

  it('makes one socket when error, close and online come together', async () => {
    const { server, socket, opened, attempts } = await connect();
    await opened(1);
    socket.onerror = socket.onclose = () => [1, 2].forEach(() => dispatchEvent(new Event('online')));
    await server.cut();
    await opened(2);
    await aWhile();
    expect([await attempts(), await server.open()]).to.deep.equal([2, 1]);
  });

  for (const [moment, setUp] of Object.entries({
    'a wait': () => connect({ baseSeconds: 0.2, capSeconds: 0.2 }, { manner: 'reject' }),
    'a handshake': () => connect({}, { manner: 'stall' }),
  })) {
    it(`stays closed after close() during ${moment}`, async () => {
      const { socket, heard, attempts } = await setUp();
      await until(attempts);
      socket.close();
      await until(() => heard.includes('close 1000'));
      const before = await attempts();
      dispatchEvent(new Event('online'));
      socket.reconnect();
      await aWhile();
      expect([await attempts(), socket.readyState]).to.deep.equal([before, WebSocket.CLOSED]);
    });
  }

  it('asks a URL function afresh each time, and retries when it rejects or hangs', async () => {
    let calls = 0;
    const url = (address) => async () => {
      if (++calls === 1) throw new Error('No ticket');
      return calls === 2 ? new Promise(() => {}) : `${address}/?ticket=${calls}`;
    };
    const { server, opened } = await connect({ timeoutSeconds: 0.5 }, { url });
    await opened(1);
    expect((await server.attempts()).map((attempt) => attempt.url)).to.deep.equal(['/?ticket=3']);
  });

  it('pauses while the device is offline, and tries at once when it is back', async () => {
    const { server, opened, attempts } = await connect();
    await opened(1);
    let asked = false;
    Object.defineProperty(navigator, 'onLine', { get: () => !(asked = true), configurable: true });
    await server.cut();
    await until(() => asked);
    await oneEvent(await tidy(new ReconnectingSocket(await server.url())), 'open');
    delete navigator.onLine;
    await aWhile();
    expect(await attempts()).to.equal(2);
    dispatchEvent(new Event('online'));
    await opened(2);
  });

  it('tries at once when a frozen page returns', async () => {
    const { server, heard, opened } = await connect({ baseSeconds: 80_000, capSeconds: 80_000 });
    await opened(1);
    await server.cut();
    await until(() => heard.length === 2);
    document.dispatchEvent(new Event('resume'));
    await opened(2);
    expect(await server.open()).to.equal(1);
  });

  it('stops when shouldReconnect says so, which sees the real code', async () => {
    const codes = [];
    const { server, socket, heard, opened } = await connect({
      shouldReconnect: ({ code }) => (codes.push(code), code !== 4401),
    });
    await opened(1);
    await server.cut();
    await opened(2);
    await server.closeAll(4401);
    await until(() => socket.readyState === WebSocket.CLOSED);
    expect([codes, heard.at(-1)]).to.deep.equal([[1006, 4401], 'close 4401']);
  });

  it('gives up after maxAttempts retries', async () => {
    const { socket, heard, attempts } = await connect({ maxAttempts: 2 }, { manner: 'reject' });
    await until(() => heard.includes('giveup'));
    dispatchEvent(new Event('online'));
    await aWhile();
    expect([await attempts(), socket.readyState]).to.deep.equal([3, WebSocket.CLOSED]);
  });
});
