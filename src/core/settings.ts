import { SECOND } from './time.js';

/** The provider's attributes, checked. Times are milliseconds, sizes bytes and URLs absolute. */
export interface Settings {
  workerUrl: string;
  scope: string;
  maxAge?: number | undefined;
  maxSize: number;
  statusUrl?: string | undefined;
  statusComponent?: string | undefined;
  pollInterval: number;
  probeUrl: string;
  timeout: number;
  preload: string[];
  preloadLinks?: string | undefined;
  preloadDelay: [earliest: number, latest: number];
  preloadInterval: number;
  templates: { pattern: string; url: string }[];
  translations?: string | undefined;
  fallbackUrl?: string | undefined;
  textsUrl?: string | undefined;
  bypass: string[];
  logout: string[];
  ignoreParams: string[];
}

export const MEGABYTE = 1024 * 1024;

export const defaultSettings = (workerUrl: string, scope: string): Settings => ({
  workerUrl,
  scope,
  maxSize: 50 * MEGABYTE,
  pollInterval: 60 * SECOND,
  probeUrl: scope,
  timeout: 3 * SECOND,
  preload: [],
  preloadDelay: [30 * SECOND, 300 * SECOND],
  preloadInterval: 900 * SECOND,
  templates: [],
  bypass: [],
  logout: [],
  ignoreParams: ['utm_*', 'fbclid', 'gclid'],
});
