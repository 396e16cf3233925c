import { isGatewayFailure } from '../../core/replies.js';
import type { Framework } from './framework.js';

interface Update {
  fail(listener: (failure: { status: number; preventDefault: () => void }) => void): void;
}

declare const window: {
  Livewire?: { hook(name: 'request', listener: (update: Update) => void): () => void };
};

/** Its components' updates answer 200 whatever came of them, so they are followed as any script's writes are. */
export const livewire: Framework = {
  watch(page) {
    page.on('livewire:navigating', () => page.leaving());
    page.on('livewire:navigated', () => page.swapped());
    // It would show the error in a modal.
    const hideFailures = (): void => {
      const stop = window.Livewire?.hook('request', (update) =>
        update.fail(({ status, preventDefault }) => {
          if (!isGatewayFailure(status)) return;
          preventDefault();
          page.failed(status);
        }),
      );
      if (stop) page.signal.addEventListener('abort', stop);
    };
    page.on('livewire:init', hideFailures);
    hideFailures();
  },
};
