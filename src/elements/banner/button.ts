import { html, nothing, type TemplateResult } from 'lit/html.js';
import type { TextName } from '../../core/languages/en.js';
import type { Words } from '../words.js';

export const buttonsIn =
  ({ slot }: Words) =>
  (
    name: TextName,
    action: () => unknown,
    { busy, expanded }: { busy?: boolean; expanded?: boolean } = {},
  ): TemplateResult =>
    html`<button
      type="button"
      part="button ${name}"
      aria-disabled=${busy ? 'true' : nothing}
      aria-expanded=${expanded ?? nothing}
      @click=${action}
    >
      ${slot(name)}
    </button>`;
