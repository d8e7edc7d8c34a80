import type { Io, OutputStream } from '../io.ts';
import { paint, prose, yellow } from './line.ts';
import type { Line } from './line.ts';
import { inert, visible } from './visible.ts';

/** Data goes to standard output, and all else to standard error. Both get only harmless text. */
export class Output {
  readonly #io: Io;

  constructor(io: Io) {
    this.#io = io;
  }

  /** Whether a stream is a terminal that can move its cursor. */
  isTerminal(stream: Pick<OutputStream, 'isTTY'>): boolean {
    return stream.isTTY === true && this.#io.env.TERM !== 'dumb';
  }

  hasColour(stream: OutputStream): boolean {
    return this.isTerminal(stream) && !this.#io.env.NO_COLOR;
  }

  data(lines: readonly Line[]): void {
    this.#write(this.#io.stdout, lines);
  }

  note(lines: readonly Line[]): void {
    this.#write(this.#io.stderr, lines);
  }

  /** A text that is the command's whole product, ended by a line feed. A pipe gets it as it is. */
  text(text: string): void {
    const { stdout } = this.#io;
    if (text === '') return;
    if (stdout.isTTY) return this.data(prose(text.replace(/\n$/, '')));
    const written = inert(text);
    stdout.write(written.endsWith('\n') ? written : `${written}\n`);
    if (written !== text)
      this.note([[yellow('Its control characters are written as escapes; --json keeps them.')]]);
  }

  json(value: unknown): void {
    const { stdout } = this.#io;
    const text = JSON.stringify(value, undefined, stdout.isTTY ? 2 : undefined);
    stdout.write(`${text.split('\n').map(visible).join('\n')}\n`);
  }

  #write(stream: OutputStream, lines: readonly Line[]): void {
    const hasColour = this.hasColour(stream);
    if (lines.length > 0) stream.write(lines.map((line) => `${paint(line, hasColour)}\n`).join(''));
  }
}
