import { expect } from '@esm-bundle/chai';
import { sendKeys } from '@web/test-runner-commands';
import { hasJustActed, watchActs } from '../../src/page/writes/acts.ts';

describe("an event that a script makes is the person's act", () => {
  it('only once they have touched the page', async () => {
    const watching = new AbortController();
    const choose = () => document.body.dispatchEvent(new Event('change'));
    watchActs(watching.signal);
    // The driver's own scripts may count as a touch.
    Object.defineProperty(navigator, 'userActivation', { value: { isActive: false }, configurable: true });
    choose();
    expect(hasJustActed()).to.equal(false);

    delete navigator.userActivation;
    addEventListener('keydown', choose, { signal: watching.signal });
    await sendKeys({ press: 'a' });
    expect(hasJustActed()).to.equal(true);
    watching.abort();
  });
});
