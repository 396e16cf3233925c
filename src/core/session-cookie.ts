import { SESSION_COOKIE } from './protocol.js';

/** The kit's cookie in a `document.cookie` text. It is a random number that ends when the browser closes. */
export const sessionIn = (cookies: string): string | undefined =>
  new RegExp(`(?:^|; )${SESSION_COOKIE}=([^;]+)`).exec(cookies)?.[1];

export const randomId = (): string => Math.random().toString(36).slice(2);
