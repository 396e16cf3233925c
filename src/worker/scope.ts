/** `self`, with the type that it has here. */
export const worker = self as unknown as ServiceWorkerGlobalScope;

export const isOwn = (url: string): boolean => url.startsWith(`${location.origin}/`);
