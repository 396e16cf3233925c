import { once } from 'node:events';
import { createServer } from 'node:http';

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

  async listen(port = this.port ?? 0) {
    if (this.http.listening) return this;
    await once(this.http.listen(port, '127.0.0.1'), 'listening');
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
