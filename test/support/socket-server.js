import { WebSocketServer } from 'ws';
import { BreakableServer } from './breakable-server.js';

/** A WebSocket server that echoes, answers `ping`, and can misbehave. */
export class SocketServer {
  #server = new BreakableServer((_, response) => response.end());
  #sockets = new WebSocketServer({ noServer: true });
  #connections = new Set();
  #silenced = new WeakSet();
  #attempts = [];
  #received = [];
  #manner;

  static async start() {
    const server = new SocketServer();
    server.#server.http.on('upgrade', (...handshake) => server.#upgrade(...handshake));
    await server.#server.listen();
    return server;
  }

  url() {
    return this.#server.origin.replace('http', 'ws');
  }

  /** For new connections: `drop` accepts and closes, `stall` never completes the handshake, `reject` answers 502. */
  behave(manner) {
    this.#manner = manner;
  }

  /** The present connections stay open, and carry nothing. */
  goSilent() {
    for (const socket of this.#sockets.clients) {
      this.#silenced.add(socket);
      socket.pause();
    }
  }

  closeAll(code) {
    for (const socket of this.#sockets.clients) socket.close(code, 'By the server');
  }

  cut() {
    for (const connection of this.#connections) connection.destroy();
  }

  async restart() {
    await this.close();
    await this.#server.listen();
  }

  broadcast(text) {
    for (const socket of this.#sockets.clients) if (!this.#silenced.has(socket)) socket.send(text);
  }

  attempts() {
    return this.#attempts;
  }

  received() {
    return this.#received;
  }

  open() {
    return this.#sockets.clients.size;
  }

  close() {
    const closed = this.#server.refuse();
    this.cut();
    return closed;
  }

  #upgrade(request, connection, head) {
    this.#attempts.push({ at: Date.now(), url: request.url });
    this.#connections.add(
      connection.on('error', () => {}).on('close', () => this.#connections.delete(connection)),
    );
    if (this.#manner === 'stall') return;
    if (this.#manner === 'reject') return connection.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
    this.#sockets.handleUpgrade(request, connection, head, (socket) => {
      if (this.#manner === 'drop') return socket.close(1011);
      socket.on('message', (data, binary) => {
        this.#received.push(String(data));
        socket.send(String(data) === 'ping' ? 'pong' : data, { binary });
      });
    });
  }
}
