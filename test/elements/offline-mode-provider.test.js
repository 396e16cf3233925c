import { ContextConsumer } from '@lit/context';
import { expect, fixture, nextFrame, oneEvent } from '@open-wc/testing';
import { LitElement } from 'lit';
import '../../src/define.ts';
import { offlineModeContext } from '../../src/index.ts';
import { visibleText } from '../support/visible-text.js';

// A copy registers no worker, so these tests leave the test runner's origin as it was.
const COPY = '<offline-mode-provider user="a" data-saved-at="1000"></offline-mode-provider>';

describe('<offline-mode-provider>', () => {
  it('has a frozen state and custom states, and knows at once that it is a copy', async () => {
    const provider = await fixture(COPY);
    expect(provider.state).to.include({ phase: 'normal', readonly: true, savedAt: 1000, until: undefined });
    expect(Object.isFrozen(provider.state)).to.equal(true);
    expect(provider.matches(':state(normal):state(readonly):state(saved):not(:state(incident))')).to.equal(
      true,
    );
    await provider.ready;
    await expect(provider).to.be.accessible();
  });

  for (const first of ['provider', 'banner']) {
    it(`reaches a banner and a guard outside it, when the ${first} comes first`, async () => {
      const parts = [COPY, '<incident-banner></incident-banner><readonly-guard></readonly-guard>'];
      const root = await fixture('<div></div>');
      for (const markup of first === 'provider' ? parts : parts.reverse()) {
        root.insertAdjacentHTML('beforeend', markup);
        await nextFrame();
      }
      expect(visibleText(root.querySelector('incident-banner'))).to.include('saved copy');
      expect(root.querySelector('readonly-guard').locked).to.equal(true);
    });
  }

  it("gives its state to a site's own Lit element", async () => {
    customElements.define(
      'own-element',
      class extends LitElement {
        consumer = new ContextConsumer(this, { context: offlineModeContext, subscribe: true });
      },
    );
    const provider = await fixture(COPY.replace('><', '><own-element></own-element><'));
    expect(provider.firstElementChild.consumer.value).to.equal(provider.state);
  });

  it('sends its events out of a shadow root', async () => {
    const host = await fixture('<div></div>');
    const heard = oneEvent(document, 'offline-mode-error');
    host.attachShadow({ mode: 'open' }).innerHTML = COPY.replace(' user', ' timeout="soon" user');
    expect(await heard).to.include({ attribute: 'timeout' });
  });

  it('is ready even if it is removed at once', async () => {
    const provider = await fixture(COPY);
    provider.remove();
    await provider.ready;
    expect(await provider.saved()).to.deep.equal([]);
  });
});
