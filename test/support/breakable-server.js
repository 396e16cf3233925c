import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';

// Below the ports that the system hands out, so that no other server or connection takes one while it refuses.
const [FIRST_PORT, PORTS] = [11_000, 21_000];
let turn = randomInt(PORTS);
const nextPort = () => FIRST_PORT + (turn++ % PORTS);

/** An HTTP server on loopback that can really refuse connections, and take its port back afterwards. */
export class BreakableServer {
  port;
  http;

  constructor(handle) {
    this.http = createServer((request, response) => {
      Promise.resolve(handle(request, response, new URL(request.url, this.origin))).catch((error) => {
        if (!request.destroyed) console.error(error);
        response.destroy();
      });
    });
  }

  get origin() {
    return `http://127.0.0.1:${this.port}`;
  }

  async listen(port = this.port) {
    if (this.http.listening) return this;
    try {
      await once(this.http.listen(port ?? nextPort(), '127.0.0.1'), 'listening');
    } catch (error) {
      if (port === undefined && error.code === 'EADDRINUSE') return this.listen();
      throw error;
    }
    this.port = this.http.address().port;
    return this;
  }

  async refuse() {
    if (!this.http.listening) return;
    const closed = once(this.http.close(), 'close');
    this.http.closeAllConnections();
    await closed;
  }
}

export async function freePort() {
  const server = await new BreakableServer().listen();
  await server.refuse();
  return server.port;
}
