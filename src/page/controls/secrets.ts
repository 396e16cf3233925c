export interface FieldFacts {
  type: string;
  names: string[];
  autocomplete: string;
  maxLength: number;
  value: string;
}

const SECRET_AUTOCOMPLETE = /cc-|password|one-time-code/i;
const SECRET_ANYWHERE = /(^| )(t?otp|mfa|cv[cv]|csc)( |$)/;
const SECRET_AT_END =
  /(passw(or)?d|pass ?(code|phrase)|^pass|(^| )(pwd|pin|secret|(api|private|secret|access) ?(key|token)|(auth|refresh) ?token|(secret|security) answer|(card|cc) ?(number|num|no|nr)|credit ?card|(security|verification|recovery|(card|sim) pin) code))$/;
/** Words after which a name still means the secret itself. After any other, it is about one: `pin_note`. */
const STILL_THE_SECRET =
  /( (confirm(ation)?|repeat|again|retype|verify|new|old|current|plain|text|field|input|value|number|first|second))+$/;

const wordsOf = (name: string): string =>
  name
    .slice(-100)
    .replace(/(?<=[a-z])(?=[A-Z])|[^a-zA-Z]+/g, ' ')
    .toLowerCase()
    .trim();

function isCardNumber(text: string): boolean {
  const digits = text.length < 40 ? text.replace(/[\s-]/g, '') : '';
  // Only Diners Club and American Express are shorter than 16 digits. A phone's IMEI has 15, and the same check digit.
  if (!/^(3[0689]\d{12}|3[47]\d{13}|[2-6]\d{15,18})$/.test(digits)) return false;
  const luhn = Array.from(digits, Number)
    .reverse()
    .reduce((sum, digit, place) => sum + (place % 2 ? ((digit * 2) % 10) + Number(digit > 4) : digit), 0);
  return luhn % 10 === 0;
}

/** Passwords (shown ones too), one-time codes, keys and card details. */
export function isSecret({ type, names, autocomplete, maxLength, value }: FieldFacts): boolean {
  const named = (words: string): boolean =>
    SECRET_ANYWHERE.test(words) ||
    SECRET_AT_END.test(words) ||
    SECRET_AT_END.test(words.replace(STILL_THE_SECRET, '')) ||
    // India's postcode has six digits, and a card's PIN four.
    (/(^| )pin ?code$/.test(words) && (maxLength === 4 || /^\d{4}$/.test(value)));
  return (
    type === 'password' ||
    SECRET_AUTOCOMPLETE.test(autocomplete) ||
    names.map(wordsOf).some(named) ||
    isCardNumber(value)
  );
}
