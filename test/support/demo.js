import { startDemo } from '../../demo/proxy.js';

export class Demo {
  #server;

  static async start() {
    const demo = new Demo();
    demo.#server = await startDemo(0);
    return demo;
  }

  origin() {
    return this.#server.origin;
  }

  close() {
    this.#server.close();
  }
}
