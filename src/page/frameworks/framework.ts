import type { Visit } from '../../core/protocol.js';

/** What has come back for a write. */
export interface Reply {
  /** 0 if nothing came, and absent if the framework stopped waiting. */
  status: number | undefined;
  /** Where it ended, if that is known. */
  url?: string | undefined;
  /** By default, whether it ended at another URL. */
  redirected?: boolean;
  header?(name: string): string | null | undefined;
  /** Absent if the framework has drawn its page from data. */
  markup?: Promise<string | undefined> | string;
  /** The framework puts it in the place of the page, whatever its status. */
  replaces?: boolean;
}

export type Answered = (reply: Reply) => void;

/** What a framework's file may tell the kit, and ask of it. */
export interface Page {
  signal: AbortSignal;
  /** Hears events before the site does. `types` are separated by spaces. */
  on(types: string, listener: (event: never) => unknown): void;
  /** The content may be about to give way to another page's, with no `pagehide`. */
  leaving(): void;
  /** That has happened, and the provider may have stayed. A `visit` shows what its address stands for. */
  swapped(visit?: Pick<Visit, 'from' | 'merged'>): void;
  readonly(): boolean;
  /** A gateway has failed a write. WebKit would not let the page see that otherwise. */
  failed(status: number): void;
  /** Text is being put back, which must send nothing. */
  hushed(): boolean;
  /** A write is leaving. Gives a way to report its answer. */
  sending(url: string): Answered;
  /** The same where the framework says which form it sends. */
  submitting(form: HTMLFormElement, button: Element | null): Answered | undefined;
}

/** How the page follows a library that swaps pages and sends forms by script. */
export interface Framework {
  watch(page: Page): void;
  /** Whether it shows a page only until the real one comes. */
  isPreview?(): boolean;
  /** Whether it is putting in markup that the server sent long ago, which may be another user's. */
  isFromMemory?(): boolean;
  /** Its user has gone, so it must not answer a link from what it remembers. */
  forgetPages?(): void;
  /** Writes what it shows at this URL into another page of the site. Returns whether it could. */
  fill?(shell: Document, url: string): boolean;
}
