/** The focused element, through shadow roots. */
export function focused(root: DocumentOrShadowRoot = document): Element | null {
  const element = root.activeElement;
  return (element?.shadowRoot && focused(element.shadowRoot)) ?? element;
}

function sightOf(element: Element): 'whole' | 'part' | 'none' {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (!height || bottom <= 0 || top >= innerHeight) return 'none';
  return top >= 0 && bottom <= innerHeight ? 'whole' : 'part';
}

/** The site's control that has the focus, if it is in sight. */
export function focusedControl(banner: Element): Element | undefined {
  const element = focused();
  if (!element || element === document.body || banner.shadowRoot?.contains(element)) return undefined;
  return sightOf(element) === 'none' ? undefined : element;
}

/** Call it before the banner changes size. The result scrolls the focused field back to where it was. */
export function holdFocus(banner: Element): () => void {
  const control = focusedControl(banner);
  if (!control) return () => undefined;
  const { top } = control.getBoundingClientRect();
  const isField = control.matches(':read-write, select, iframe');
  const wasWhole = sightOf(control) === 'whole';
  const shift = (): number => Math.round(control.getBoundingClientRect().top - top);
  return () => {
    const [pushed, from] = [shift(), scrollY];
    if (isField && pushed) {
      scrollBy({ top: pushed, behavior: 'instant' });
      // It is fixed, or in a pane that is.
      if (shift() === pushed) scrollTo({ top: from, behavior: 'instant' });
    }
    // To show all of one that was shown in part would undo the person's own scrolling.
    if (shift() && (wasWhole || sightOf(control) === 'none'))
      control.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  };
}
