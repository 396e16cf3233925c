import { READERS, selectorOf } from '../frameworks/signs.js';
import { matches } from '../platform/selectors.js';

const WRITES = `textarea, [data-write], [formmethod=post i], ${selectorOf('write')}`;
const READS = `[type=search i], :is(${READERS}):not(form), search *, [role=search], [role=search] *`;

/** Whether a form or a field only searches or filters. */
export function isQuery(element: Element): boolean {
  if (matches(element, READS)) return true;
  return matches(element, `form:is([method=get i], [action]:not([method])):not(${WRITES}, :has(${WRITES}))`);
}
