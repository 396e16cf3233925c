/** The request that one of htmx's events is about. */
export const xhrOf = (event: Event): XMLHttpRequest | undefined =>
  (event as CustomEvent<{ xhr?: XMLHttpRequest } | null>).detail?.xhr;
