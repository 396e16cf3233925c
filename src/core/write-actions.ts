import { ACTION_PARAMETER } from './sign-out.js';
import { carriesWriteKey } from './write-links.js';

// Older applications change things by a plain link. A wrong guess here only leaves a page unsaved.

/** Nothing to read is called this. */
const DESTRUCTIVE = /^(del|delete|destroy|remove|(un)?trash|purge|rollback|unsubscribe|toggle)$/;
/** These name pages too, so they count only where they are done to something. */
const VERB =
  /^((un|de|dis|re)?(watch|publish|block|lock|subscribe|archive|approve|activate|assign|follow|like|pin|send)|add|reset|enable|disable|cancel|close|reopen|clear|restore|confirm|accept|reject|decline|vote|mark|duplicate)$/;
/** In WordPress and its kin, opening an editor locks the record, or makes a draft. */
const OPENS_EDITOR = /[?&]action=edit(&|$)|-new\.php|\/customize\.php/;
const SCRIPT = /\.(php|aspx?|ashx|jsp|cfm|cgi|pl|do|action)$/i;

const wordsOf = (name: string): string[] =>
  name.split(/[^a-zA-Z]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
const isVerb = (word = ''): boolean => DESTRUCTIVE.test(word) || VERB.test(word);
const isId = (segment = ''): boolean => /^\d+$|^(?=.*\d)[\da-f-]{8,}$/i.test(segment);

function segmentWrites(segment: string, place: number, segments: string[]): boolean {
  const words = wordsOf(segment);
  if (SCRIPT.test(segment)) return words.some(isVerb);
  // A file's name may be anything.
  if (segment.includes('.')) return false;
  const [first = ''] = words;
  const isSlug = segment.includes('-');
  if (!isSlug && [first, words.at(-1) ?? ''].some((word) => DESTRUCTIVE.test(word))) return true;
  // An article's slug follows an id too, and an archive is followed by its year.
  if (words.length > (isSlug ? 2 : 4) || !isVerb(first)) return false;
  return isId(segments[place - 1]) || (first !== 'archive' && isId(segments[place + 1]));
}

/** Whether a URL has a verb where the action stands: `/items/5/close`, `delete.php`, `?task=item.delete`. */
export function isWriteAction({ pathname, search, searchParams }: URL): boolean {
  const parameterWrites = ([name, value]: [string, string]): boolean =>
    ACTION_PARAMETER.test(name)
      ? wordsOf(value).some(isVerb)
      : wordsOf(name).length < 3 && isVerb(wordsOf(name)[0]);
  return (
    OPENS_EDITOR.test(pathname + search) ||
    pathname.split('/').some(segmentWrites) ||
    [...searchParams].some(parameterWrites)
  );
}

const READING = /^(get|load|fetch|list|search|query|render|edit)$/;

/** Whether a script's GET changes something. Scripts put a key on their reads too, so it takes a verb as well. */
export const isKeyedWrite = (url: URL): boolean =>
  carriesWriteKey(url) &&
  isWriteAction(url) &&
  ![...url.searchParams].some(
    ([name, value]) => ACTION_PARAMETER.test(name) && wordsOf(value).some((word) => READING.test(word)),
  );
