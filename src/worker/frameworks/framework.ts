/** How the worker knows a library that fetches pages by script, and how it talks back. */
export interface Framework {
  /** The headers by which it asks for a part or another form of a page. Servers rarely list them in `Vary`. */
  partHeaders: string[];
  prefetchHeader: string;
  hasSent(request: Headers): boolean;
  /**
   * - `page`: the answer replaces the whole page.
   * - `link`: it follows a link, and only the page knows how much of the answer it takes.
   * - `history`: it restores a page that it no longer remembers.
   */
  visitOf(request: Headers): 'page' | 'link' | 'history' | undefined;
  /** Whether it will pick the part that it wants out of a whole page. */
  picksPart?(request: Headers): boolean;
  /** Whether a 200 tells it to go elsewhere or to reload. */
  redirects?(response: Headers): boolean;
  /** The answer that makes it load a URL as a document of its own. */
  loadInFull(url: string): Response;
}
