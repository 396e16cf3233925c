import { MOST_LINKS } from '../../core/protocol.js';
import type { SignOutSettings } from '../../core/sign-out.js';
import { HOUR } from '../../core/time.js';
import { isSafeToFollow } from '../owner/evidence.js';

/** A link that a live page has shown. */
export interface Link {
  url: string;
  /** What found it, and finds the links on its page. */
  selector: string;
  seenAt: number;
  /** Those links, as its copy of that time has them. */
  further?: { savedAt: number; urls: string[] } | undefined;
}

export interface LinkList {
  /** The latest first. */
  links: Link[];
  /** When each of those that failed was asked for. */
  failedAt: Record<string, number>;
  /** When the last run that gave every link its turn began. Absent until a page has told of its links. */
  servedAt?: number | undefined;
}

/** One to save. Where room is short, it may take that of another link's copy with a lower priority. */
export interface Target {
  url: string;
  priority: number;
}

export const NO_LINKS: LinkList = { links: [], failedAt: {} };

const LIFETIME = 24 * HOUR;

export const followable = (urls: string[], settings: SignOutSettings & { scope: string }): string[] =>
  [...new Set(urls)].filter(
    (url) => url.startsWith(settings.scope) && isSafeToFollow(new URL(url), settings),
  );

const isAlive = (time: number, now: number): boolean => Math.abs(now - time) < LIFETIME;

/** A page's links go to the front, in its order. The oldest make room. */
export function withSeen(
  { links, failedAt, servedAt = 0 }: LinkList,
  urls: string[],
  selector: string,
  now: number,
): LinkList {
  const earlier = new Map(links.map((link) => [link.url, link]));
  const seen = urls.map((url) => {
    const known = earlier.get(url);
    earlier.delete(url);
    return { url, selector, seenAt: now, further: known?.selector === selector ? known.further : undefined };
  });
  return {
    links: [...seen, ...earlier.values()].filter(({ seenAt }) => isAlive(seenAt, now)).slice(0, MOST_LINKS),
    failedAt: Object.fromEntries(Object.entries(failedAt).filter(([, time]) => isAlive(time, now))),
    servedAt,
  };
}

/** Each link is fetched once, and renewed for as long as the site's latest page still has its `selector`. */
export const wantedOf = (
  { links, servedAt = 0 }: LinkList,
  selector: string | undefined,
  now: number,
): Link[] =>
  links.filter(
    (link) => isAlive(link.seenAt, now) && (link.selector === selector || link.seenAt >= servedAt),
  );

export const firstLevel = (links: Link[]): Target[] =>
  links.map(({ url, seenAt }) => ({ url, priority: seenAt }));

/** What the pages of the first level lead to. None of it displaces one of those. */
export function secondLevel(links: Link[]): Target[] {
  const taken = new Set(links.map(({ url }) => url));
  return links
    .flatMap(
      ({ further, seenAt }) => further?.urls.map((url) => ({ url, priority: seenAt - LIFETIME })) ?? [],
    )
    .filter(({ url }) => !taken.has(url) && taken.add(url))
    .slice(0, MOST_LINKS);
}
