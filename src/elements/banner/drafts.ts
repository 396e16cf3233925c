import { html, nothing, type TemplateResult } from 'lit/html.js';
import { guard } from 'lit/directives/guard.js';
import type { Entry } from '../../page/drafts/draft.js';
import type { Item, SheetView } from '../../page/drafts/view.js';
import type { Attendant } from '../../page/session/attendant.js';
import type { Words } from '../words.js';
import { buttonsIn } from './button.js';
import { formatted } from './formatted.js';
import { nameOf } from './news.js';

/** Shorter text stands in the line. */
const SHORT = 40;

function valueOf({ kind, label }: Entry, text: string, caption: unknown, name: string): TemplateResult {
  const title = html`<b><bdi>${label}</bdi>${label && caption ? ' · ' : ''}${caption}</b>`;
  if (kind === 'html') {
    const nodes = guard([text], () => formatted(text));
    return html`<div class="value">
      ${title}
      <div class="rich" dir="auto" tabindex="0" role="group" aria-label=${name}>${nodes}</div>
    </div>`;
  }
  if (text.length < SHORT && !text.includes('\n'))
    return html`<div class="value short">${title} <bdi>${text || '—'}</bdi></div>`;
  return html`<div class="value">
    ${title}<textarea readonly dir="auto" rows="3" aria-label=${name} .value=${text}></textarea>
  </div>`;
}

/** The text of one draft that is not in its form, and the buttons that settle it. */
export function draftContent(
  view: SheetView,
  writing: Attendant['writing'],
  words: Words,
  amongOthers: boolean,
): unknown {
  const { tag, text, slot } = words;
  const button = buttonsIn(words);
  const { sheet, items, offered, hasForm, restored } = view;
  const mine = ({ entry }: Item, caption?: unknown): TemplateResult =>
    valueOf(entry, entry.words || String(entry.value), caption, entry.label || text('yours'));
  const choose = (item: Item, own: boolean) => (): void => writing.returns.choose(sheet, item, own);
  const choices = offered ? [] : items.filter(({ control }) => control);
  const shown = items.filter(({ state, control }) => state !== 'again' && (offered || !control));

  const choice = (item: Item): TemplateResult =>
    item.theirs === undefined
      ? html`<div class="item">
          ${mine(item)}
          <div class="actions">
            ${button('restore', choose(item, true))} ${button('discard', choose(item, false))}
          </div>
        </div>`
      : html`<div class="item">
          ${mine(item, slot('yours'))} ${valueOf(item.entry, item.theirs, slot('theirs'), text('theirs'))}
          <div class="actions">
            ${button('choose', choose(item, true))} ${button('keep', choose(item, false))}
          </div>
        </div>`;
  const again = (kind: Entry['kind'], name: 'attach' | 'retype'): unknown => {
    const names = items.flatMap(({ entry }) => (entry.kind === kind ? entry.words || entry.label : []));
    return names.length
      ? html`<p part="text"><b>${slot(name)}</b> <bdi>${names.join(', ')}</bdi></p>`
      : nothing;
  };
  // It discards what it stands under, and what is in the form only when nothing else is shown.
  const listed = items.filter((item) => !choices.includes(item));
  const discard = (): void => {
    if (offered || !listed.length) writing.discard(sheet);
    else for (const item of listed) choose(item, false)();
  };
  const canDiscard = offered || listed.length || (!choices.length && restored);
  // Some applications open every editor at one address.
  const { title } = sheet.draft;
  return html`<div class="draft" part="leftovers" lang=${tag}>
    ${
      items.length && title && title !== document.title
        ? html`<p part="text">
            <i><bdi>${title}</bdi></i>
          </p>`
        : nothing
    }
    ${choices.map(choice)}
    ${shown.length ? html`<div class="values">${shown.map((item) => mine(item))}</div>` : nothing}
    ${again('file', 'attach')} ${again('secret', 'retype')}
    <div class="actions">
      ${amongOthers && !items.length ? html`<b><bdi>${nameOf(view)}</bdi></b>` : nothing}
      ${offered && hasForm ? button('restore', () => writing.returns.putBack(sheet)) : nothing}
      ${canDiscard ? button('discard', discard) : nothing}
    </div>
  </div>`;
}
