import { escapeHtml } from '../platform/escape-html.js';

const own = (parent: unknown, name: string): unknown =>
  typeof parent === 'object' && parent && Object.hasOwn(parent, name)
    ? (parent as Record<string, unknown>)[name]
    : undefined;

/** Replaces each `{{key}}` with its message, as text. One without a message stays, for it may be a framework's. */
export const fillTemplate = (template: string, messages: unknown): string =>
  template.replace(/\{\{([^{}]*)\}\}/g, (placeholder, inside: string) => {
    const key = inside.trim();
    const message = own(messages, key) ?? key.split('.').reduce(own, messages);
    return typeof message === 'string' || typeof message === 'number'
      ? escapeHtml(String(message))
      : placeholder;
  });
