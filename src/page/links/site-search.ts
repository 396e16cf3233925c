import { attributeOf } from '../controls/forms.js';
import { isA } from '../platform/selectors.js';
import { readTab, writeTab } from '../platform/tab-storage.js';

const FIELD = 'search-field';
/** What search fields are mostly called, nested or not. */
const USUAL = /(^|\W|_)(q|s|query|search\w*|keywords?|terms?|words?)\]?$|^q\[\w+_cont\]$/i;

/** Notes the name of the field by which a form searches, where that is not a usual one. */
export function watchSearches(signal: AbortSignal): void {
  const note = ({ target }: SubmitEvent): void => {
    if (!isA(target, 'Form') || /post|dialog/i.test(attributeOf(target, 'method') ?? '')) return;
    const fields = [...target.querySelectorAll('input')].filter(
      ({ type, name, value }) => /^(search|text)$/.test(type) && name && value,
    );
    const [field] = fields;
    if (field && !fields.some(({ name }) => USUAL.test(name))) writeTab(FIELD, field.name);
  };
  addEventListener('submit', note, { capture: true, signal });
}

/** The words that the site's own search form has sent to this address. */
export function wordsSentHere(): string {
  const noted = readTab<string>(FIELD).get('');
  const sent = [...new URLSearchParams(location.search)].filter(([, value]) => value.trim());
  return (sent.find(([name]) => name === noted) ?? sent.find(([name]) => USUAL.test(name)))?.[1] ?? '';
}
