import { ContextConsumer } from '@lit/context';
import { LitElement } from 'lit';
import { offlineModeContext } from 'offline-mode-kit';
import 'offline-mode-kit/define';

customElements.define(
  'own-phase',
  class extends LitElement {
    state = new ContextConsumer(this, { context: offlineModeContext, subscribe: true });

    render() {
      return `The phase is ${this.state.value?.phase}`;
    }
  },
);
