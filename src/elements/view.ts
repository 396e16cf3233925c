import { adopt, sheetOf } from '../page/platform/page-styles.js';
import { textWatchers } from '../page/texts/phrasebook.js';
import type { ElementView, Scene } from './shell.js';
import { wordsOf, type Words } from './words.js';

/** Draws one element. Changes that come together are drawn once. */
export abstract class View implements ElementView {
  #update: Promise<void> | undefined;

  constructor(
    protected readonly scene: Scene,
    ...styles: string[]
  ) {
    for (const style of styles) adopt(scene.root, sheetOf(style), true);
  }

  readonly requestUpdate = (): void => void this.updated();

  connect(signal: AbortSignal): void {
    textWatchers.add(this.requestUpdate);
    signal.addEventListener('abort', () => textWatchers.delete(this.requestUpdate));
    this.requestUpdate();
  }

  protected abstract update(): void;

  /** Asks for an update, and resolves after it. */
  protected updated(): Promise<void> {
    return (this.#update ??= Promise.resolve().then(() => {
      this.#update = undefined;
      this.update();
    }));
  }

  /** There are none while they are on their way, and it is drawn again when they come. */
  protected words(): Words | undefined {
    return wordsOf(this.scene.element, this.requestUpdate);
  }
}
