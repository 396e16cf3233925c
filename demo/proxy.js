import { once } from 'node:events';
import { createServer, ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { readForm, send, sendFile, sendJson } from './http.js';
import { createSalon } from './salon.js';

const STRATEGIES = {
  jitter: { type: 'jitter', maxSeconds: 10 },
  exponential: { type: 'exponential', baseSeconds: 4, stepSeconds: 15, capSeconds: 20 },
};

/** Longer than a page waits. */
const SLOW_ANSWER = 5000;

/**
 * Stands where nginx would. It serves the kit's files, the status document and the control panel by
 * itself, and passes /salon/ to the backend, unless the panel has broken that.
 */
export async function startDemo(port) {
  const salon = createSalon();
  const state = { backend: 'healthy', live: true, status: { available: true }, requests: 0 };
  const isLive = () => state.live && /healthy|after|slow/.test(state.backend);
  const hung = new Set();

  function control({ action }) {
    if (action === 'declare') {
      const message = { en: 'We are restoring the database.', ru: 'Восстанавливаем базу данных.' };
      state.status = { available: false, message, eta: new Date(Date.now() + 15 * 60_000).toISOString() };
      return;
    }
    if (action === 'end') return salon.endSessions();
    if (action === 'cut') state.live = false;
    else if (['502', 'hang', 'refuse', 'database', 'slow', 'after'].includes(action)) state.backend = action;
    else if (Object.hasOwn(STRATEGIES, action)) {
      Object.assign(state, {
        backend: 'healthy',
        live: true,
        status: { available: true, strategy: STRATEGIES[action] },
      });
    }
    if (!isLive()) salon.cut();
    if (state.backend !== 'hang')
      for (const response of hung) send(response, 504, '<h1>504 Gateway Timeout</h1>');
  }

  async function handle(request, response) {
    const url = new URL(request.url, 'http://demo');
    const { pathname } = url;
    if (pathname === '/status.json') return sendJson(response, state.status);
    if (pathname === '/control') {
      if (request.method === 'POST') control(await readForm(request));
      return sendJson(response, state);
    }
    if (/\/offline-mode[\w.-]*$/.test(pathname)) return sendFile(response, '../dist', pathname);
    if (!pathname.startsWith('/salon/'))
      return sendFile(response, 'public', pathname.slice(1) || 'panel.html');

    if (request.method !== 'HEAD') state.requests++;
    if (state.backend === '502') return send(response, 502, '<h1>502 Bad Gateway</h1>');
    if (state.backend === 'refuse') return request.socket.resetAndDestroy();
    if (state.backend === 'hang') return hung.add(response.on('close', () => hung.delete(response)));
    // A stranger is still sent to sign in, so the probe sees nothing wrong.
    if (state.backend === 'database' && request.headers.cookie)
      return send(response, 500, '<h1>Error establishing a database connection</h1>');
    if (state.backend === 'slow' && !/\.\w+$/.test(pathname)) await sleep(SLOW_ANSWER);
    if (state.backend === 'after' && request.method === 'POST' && !pathname.includes('/sign-')) {
      // The backend does the work, and dies before its answer is out.
      await salon.handle(request, new ServerResponse(request), url);
      control({ action: '502' });
      return send(response, 502, '<h1>502 Bad Gateway</h1>');
    }
    return salon.handle(request, response, url);
  }

  const server = createServer((request, response) => {
    handle(request, response).catch((error) => {
      console.error(error);
      response.destroy();
    });
  });
  server.on('upgrade', (request, connection, head) => {
    if (isLive()) salon.upgrade(request, connection, head);
    else connection.destroy();
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close() {
      salon.cut();
      server.close().closeAllConnections();
    },
  };
}
