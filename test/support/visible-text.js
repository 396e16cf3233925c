/** The text that a person sees, through shadow roots and slots. */
export function visibleText(root) {
  const walk = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (!(node instanceof Element) || getComputedStyle(node).display === 'none') return '';
    if (node instanceof HTMLTextAreaElement) return ` ${node.value} `;
    const assigned = node.assignedNodes?.() ?? [];
    const children = assigned.length ? assigned : (node.shadowRoot ?? node).childNodes;
    return (
      [...children].map(walk).join('') + (getComputedStyle(node).display.match(/inline|contents/) ? '' : ' ')
    );
  };
  return root ? walk(root).replace(/\s+/g, ' ').trim() : '';
}
