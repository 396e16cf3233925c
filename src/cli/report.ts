/** Text from a document or a server must not be able to steer the terminal. */
const printable = (text: string): string => text.replace(/\p{Cc}/gu, ' ');

/** What was found about one target. */
export class Report {
  ok = true;
  readonly #lines: string[];

  constructor(target: string) {
    this.#lines = [printable(target)];
  }

  say(text: string): void {
    this.#lines.push(`  ${printable(text)}`);
  }

  problem(text: string): void {
    this.ok = false;
    this.say(`Problem: ${text}`);
  }

  toString(): string {
    return this.#lines.join('\n');
  }
}
