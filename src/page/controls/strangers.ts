import { isKeptOut, labelOf, type Control } from './control.js';
import { fieldControls, FIELDS, type Field } from './fields.js';

// Editors and custom fields that the kit can read, but cannot write.

const EDITABLE = '[contenteditable]:not([contenteditable=false i])';
const BLOCK = 'p, h1, h2, h3, h4, h5, h6, li, pre, blockquote';

/** The outermost editable elements of a document. */
const hostsIn = (page: Document): HTMLElement[] =>
  page.designMode === 'on'
    ? [page.body]
    : [...page.querySelectorAll<HTMLElement>(EDITABLE)].filter(
        (host) => !host.parentElement?.closest(EDITABLE),
      );

const markupOf = (host: HTMLElement): string =>
  host.matches(BLOCK)
    ? `<${host.localName}>${host.innerHTML}</${host.localName}>`
    : `<div>${host.innerHTML}</div>`;

function piece(element: HTMLElement, hosts: HTMLElement[]): Control {
  const form = element.closest('form');
  return {
    element,
    form,
    name: ' editable',
    kind: isKeptOut(element, form) ? 'private' : 'html',
    get label() {
      return labelOf(element);
    },
    read() {
      const kept = hosts.filter((host) => host === element || !isKeptOut(host, null));
      return kept.length === 1 && kept[0] ? kept[0].innerHTML : kept.map(markupOf).join('');
    },
  };
}

/** A block editor makes each paragraph editable by itself. Its text is still one piece. */
function piecesOf(hosts: HTMLElement[]): Control[] {
  const looks = hosts.flatMap(({ className, id }) => (id ? [] : className || []));
  const isBlocks = hosts.some((host) => host.matches(BLOCK)) || new Set(looks).size < looks.length;
  let [root] = hosts;
  const last = hosts.at(-1) ?? null;
  if (!isBlocks || !root) return hosts.map((host) => piece(host, [host]));
  while (root.parentElement && !root.contains(last)) root = root.parentElement;
  return [piece(root, hosts)];
}

export function editableControls(isTaken: (element: Element) => boolean): Control[] {
  const byForm = new Map<HTMLFormElement | null, HTMLElement[]>();
  for (const host of hostsIn(document).filter((each) => !isTaken(each))) {
    const hosts = byForm.get(host.closest('form')) ?? [];
    byForm.set(host.closest('form'), hosts);
    hosts.push(host);
  }
  const framed = [...document.querySelectorAll('iframe')].flatMap((frame) => {
    const page = isTaken(frame) ? null : frame.contentDocument;
    // A page with a provider of its own keeps its own drafts.
    const hosts = page && !page.querySelector('offline-mode-provider') ? hostsIn(page) : [];
    return hosts.length ? piece(frame, hosts) : [];
  });
  return [...[...byForm.values()].flatMap(piecesOf), ...framed];
}

/** `inner` is the field in its shadow root that the person has typed into, if any. */
export function customControl(element: HTMLElement & { value?: unknown }, inner?: Field): Control {
  const form = (element as Partial<Field>).form ?? element.closest('form');
  return {
    element,
    form,
    name: `${element.getAttribute('name') ?? element.localName} custom`,
    get kind() {
      const fields = [
        ...(element.shadowRoot?.querySelectorAll<Field>(FIELDS) ?? []),
        ...(inner ? [inner] : []),
      ];
      // Judged as a field with the same attributes would be.
      const twin = document.createElement('input');
      for (const name of ['type', 'name', 'id', 'autocomplete'])
        twin.setAttribute(name, element.getAttribute(name) ?? '');
      if (twin.type === 'text') twin.value = String(this.read()).slice(0, 40);
      if (isKeptOut(element, form)) return 'private';
      return fieldControls([twin, ...fields]).find(({ kind }) => kind !== 'plain')?.kind ?? 'plain';
    },
    get label() {
      return labelOf(element);
    },
    read: () => (typeof element.value === 'string' ? element.value : (inner?.value ?? '')),
  };
}
