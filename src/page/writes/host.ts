import type { Intent } from '../controls/forms.js';
import type { Sheet } from '../drafts/sheet.js';
import type { Submissions } from './submissions.js';

/** What the watchers of writes need of their page. */
export interface WriteHost {
  submissions: Submissions;
  intent(form: HTMLFormElement, button: Element | null): Intent;
  signsOut(url: URL): boolean;
  readonly(): boolean;
  /** Text is being put back, which must send nothing. */
  hushed(): boolean;
  /** Whether a worker sees this page's requests. */
  watched(): boolean;
  /** A write has been refused. */
  blocked(): void;
  /** A write has got no answer from the backend. */
  failed(): void;
  /** The change has arrived, but the page that would show it has not. */
  outdated(sheet: Sheet | undefined): void;
  /** Lets go of the drafts that belong to another address. */
  moved(): void;
}
