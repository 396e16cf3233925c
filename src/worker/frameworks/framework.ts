/** How the worker knows a library that fetches pages by script, and how it talks back. */
export interface Framework {
  /** The headers by which it asks for a part or another form of a page. Servers rarely list them in `Vary`. */
  partHeaders: string[];
  prefetchHeader?: string;
  hasSent(request: Headers): boolean;
  /**
   * - `page`: the answer is the page that a navigation would get, and replaces the whole of this one.
   * - `link`: it goes to an address, and only the page knows what it takes of the answer.
   */
  visitOf(request: Headers): 'page' | 'link' | undefined;
  /** Whether it will pick the part that it wants out of a whole page. */
  picksPart?(request: Headers): boolean;
  /** Whether an answer is what it draws a page from. A framework that works so has no use for markup. */
  drawsFrom?(response: Headers): boolean;
  /** Whether an answer tells it to go elsewhere or to reload. */
  redirects?(response: Headers): boolean;
  /** The answer that makes it load a URL as a document of its own. */
  loadInFull(url: string): Response;
}
