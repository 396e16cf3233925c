import { WebSocketServer } from 'ws';

/** Sends each signed-in tab the bookings after the last one that it has, and then each new one. */
export class LiveUpdates {
  #server = new WebSocketServer({ noServer: true });
  #subscribers = new Set();
  #diary;

  constructor(diary) {
    this.#diary = diary;
  }

  accept(request, connection, head) {
    this.#server.handleUpgrade(request, connection, head, (socket) => {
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

  cut() {
    for (const socket of this.#server.clients) socket.terminate();
  }
}
