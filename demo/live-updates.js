import { WebSocketServer } from 'ws';

const SIGNED_OUT = 4401;

/** Sends each signed-in tab the bookings after the last one that it has, and then each new one. */
export class LiveUpdates {
  #server = new WebSocketServer({ noServer: true });
  #subscribers = new Set();
  #sessions = new WeakMap();
  #diary;

  constructor(diary) {
    this.#diary = diary;
  }

  accept(session, request, connection, head) {
    this.#server.handleUpgrade(request, connection, head, (socket) => {
      this.#sessions.set(socket, session);
      socket.on('error', () => socket.terminate());
      socket.on('close', () => this.#subscribers.delete(socket));
      socket.on('message', (data) => {
        if (String(data) === 'ping') return socket.send('pong');
        this.#subscribers.add(socket);
        for (const booking of this.#diary.added.filter(({ id }) => id > Number(data)))
          socket.send(JSON.stringify(booking));
      });
    });
  }

  publish(booking) {
    for (const socket of this.#subscribers) socket.send(JSON.stringify(booking));
  }

  /** A socket must not outlive the session that opened it. */
  end(session) {
    for (const socket of this.#server.clients)
      if (this.#sessions.get(socket) === session) socket.close(SIGNED_OUT);
  }

  cut() {
    for (const socket of this.#server.clients) socket.terminate();
  }
}
