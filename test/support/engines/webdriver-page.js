import { until } from '../until.js';

const KEYS = { Backspace: '\uE003', Enter: '\uE007', Tab: '\uE004', Escape: '\uE00C' };
const BUTTON = ['pointerDown', 'pointerUp'].map((type) => ({ type, button: 0 }));

/** Runs in the page. It answers within a moment, so that a long promise does not hold up other windows. */
function collect(id, start, answer) {
  const running = (window.driverCalls ??= {});
  if (start) {
    running[id] = (async () => start())().then(
      (value) => ({ value }),
      (error) => ({ error: String(error) }),
    );
  }
  if (!running[id]) return answer('{"error": "The document was replaced."}');
  running[id].then((outcome) => answer(JSON.stringify(outcome)));
  AbortSignal.timeout(50).onabort = () => answer(null);
}

/** As much of Puppeteer's `Page` as the tests use, over plain WebDriver. */
export class WebDriverPage {
  #driver;
  #window;

  keyboard = {
    type: (text) => this.#keys([...text]),
    press: (key) => this.#keys([KEYS[key] ?? key]),
  };

  mouse = {
    click: (x, y) => this.#act('pointer', [{ type: 'pointerMove', duration: 0, x, y }, ...BUTTON]),
  };

  constructor(driver, window) {
    this.#driver = driver;
    this.#window = window;
  }

  async evaluate(expression) {
    const id = Math.random();
    for (let start = `() => ${expression}`; ; start = 'null') {
      const script = `(${collect})(${id}, ${start}, arguments[0])`;
      const outcome = JSON.parse(await this.#send('POST', '/execute/async', { script, args: [] }));
      if (outcome?.error) throw new Error(outcome.error);
      if (outcome) return outcome.value;
    }
  }

  /** Resolves once `action` has led to another document, and that has loaded. */
  async navigate(action) {
    const mark = Math.random();
    await this.evaluate(`window.leaving = ${mark}`);
    await action();
    const script = `return window.leaving !== ${mark} && document.readyState === 'complete'`;
    const arrived = () => this.#send('POST', '/execute/sync', { script, args: [] }).catch(() => false);
    await until(arrived, 'the next document', 30_000);
  }

  /** WebKit does not tell a document's status, so the site repeats it in a header. The fallback page has none. */
  async goto(url) {
    await this.navigate(() => this.#send('POST', '/url', { url }));
    const status = await this.evaluate(`location.protocol === 'http:' &&
      Number(performance.getEntriesByType('navigation')[0]?.serverTiming[0]?.description ?? 503)`);
    return status ? { status: () => status } : undefined;
  }

  goBack() {
    return this.navigate(() => this.#send('POST', '/back', {}));
  }

  reload() {
    return this.navigate(() => this.#send('POST', '/refresh', {}));
  }

  async setViewport({ width, height }) {
    const [across, down] = await this.evaluate('[outerWidth - innerWidth, outerHeight - innerHeight]');
    await this.#send('POST', '/window/rect', { width: width + across, height: height + down });
  }

  async screenshot() {
    return Buffer.from(await this.#send('GET', '/screenshot'), 'base64');
  }

  async bringToFront() {
    await this.#send('GET', '/title');
  }

  async close() {
    await this.#send('DELETE', '/window');
  }

  #keys(keys) {
    return this.#act(
      'key',
      keys.flatMap((value) => ['keyDown', 'keyUp'].map((type) => ({ type, value }))),
    );
  }

  async #act(type, actions) {
    await this.#send('POST', '/actions', { actions: [{ type, id: type, actions }] });
  }

  #send(method, path, body) {
    return this.#driver.send(method, path, body, this.#window);
  }
}
