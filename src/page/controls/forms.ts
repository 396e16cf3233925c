import { matchesUrl } from '../../core/patterns.js';
import type { Settings } from '../../core/settings.js';
import { fieldsSignOut, isSignOut } from '../../core/sign-out.js';
import { resolveUrl } from '../../core/url-key.js';

/** `elsewhere` is a write to another origin, which the outage does not affect. */
export type Intent = 'read' | 'write' | 'elsewhere' | 'sign-out';

/** Read from the prototype, because a field named `action` or `getAttribute` shadows a form's own members. */
export const attributeOf = (element: Element, name: string): string | null =>
  Element.prototype.getAttribute.call(element, name);

export const findIn = (form: HTMLFormElement, selector: string): Element[] => [
  ...Element.prototype.querySelectorAll.call(form, selector),
];

export const hiddenFieldsOf = (form: HTMLFormElement): [name: string, value: string][] =>
  findIn(form, 'input[type=hidden i]').map((field) => [
    field.getAttribute('name') ?? '',
    field.getAttribute('value') ?? '',
  ]);

const settingOf = (form: HTMLFormElement, button: Element | null, name: string): string =>
  button?.getAttribute(`form${name}`) ?? attributeOf(form, name) ?? '';

/** Where a form goes when it is sent with this button. */
export const targetOf = (form: HTMLFormElement, button: Element | null): URL | undefined =>
  resolveUrl(settingOf(form, button, 'action') || location.href, document.baseURI);

/** What a form does when it is sent with this button. */
export function intentOf(
  form: HTMLFormElement,
  button: Element | null,
  settings: Pick<Settings, 'bypass' | 'logout'>,
  hidden = hiddenFieldsOf(form),
): Intent {
  const method = settingOf(form, button, 'method').toLowerCase();
  const url = targetOf(form, button);
  if (method === 'dialog' || !url) return 'read';
  const own = url.origin === location.origin;
  const pressed: [string, unknown] = [button?.getAttribute('name') ?? '', button?.getAttribute('value')];
  // The site's patterns are for its own paths. Signing out elsewhere stays possible in an outage too.
  const patterns = own ? settings : { logout: [], bypass: [] };
  const marked = !!button?.hasAttribute('data-write') || attributeOf(form, 'data-write') !== null;
  if (!marked && (isSignOut(url, patterns) || fieldsSignOut([pressed, ...hidden], url, patterns)))
    return 'sign-out';
  if (method !== 'post' || (own && matchesUrl(settings.bypass, url))) return 'read';
  return own ? 'write' : 'elsewhere';
}

export const passwordsOf = (form: HTMLFormElement): HTMLInputElement[] =>
  findIn(form, 'input[type=password i]') as HTMLInputElement[];

export const submitButtonsOf = (form: HTMLFormElement): Element[] =>
  findIn(form, 'button:not([type=button i], [type=reset i]), input[type=submit i], input[type=image i]');

/** A password, with a name and perhaps a code. */
export const isSignInForm = (form: HTMLFormElement): boolean =>
  passwordsOf(form).length === 1 &&
  !findIn(form, 'textarea').length &&
  findIn(form, 'input:not([type]), [type=text i], [type=email i], [type=tel i]').length < 3;

export const isMultipart = (form: HTMLFormElement, button: Element | null): boolean =>
  /^multipart/i.test(settingOf(form, button, 'enctype'));

export const opensElsewhere = (form: HTMLFormElement, button: Element | null): boolean =>
  !['', '_self', '_top', '_parent', window.name].includes(settingOf(form, button, 'target'));
