/** One W3C WebDriver session. It has one current window, so commands take turns. */
export class WebDriver {
  #url;
  #queue = Promise.resolve();
  #current;

  static async start(server, capabilities) {
    const driver = new WebDriver();
    driver.#url = `${server}/session`;
    const { sessionId } = await driver.send('POST', '', { capabilities: { alwaysMatch: capabilities } });
    driver.#url += `/${sessionId}`;
    return driver;
  }

  send(method, path, body, window) {
    const turn = this.#queue.then(async () => {
      if (window && window !== this.#current) await this.#request('POST', '/window', { handle: window });
      this.#current = window ?? this.#current;
      return this.#request(method, path, body);
    });
    this.#queue = turn.catch(() => undefined);
    return turn;
  }

  async #request(method, path, body) {
    // A script answers at once, or never: its page may have gone into the back/forward cache.
    const signal = AbortSignal.timeout(path.startsWith('/execute') ? 6000 : 20_000);
    const response = await fetch(this.#url + path, { method, body: JSON.stringify(body), signal });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.error} ${value.message}`);
    return value;
  }
}
