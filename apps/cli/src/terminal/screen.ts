import stringWidth from 'fast-string-width';
import { wrapAnsi } from 'fast-wrap-ansi';
import type { OutputStream } from '../io.ts';
import { bold, cyan, dim, paint, prose } from './line.ts';
import type { Line } from './line.ts';
import type { Output } from './output.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 80;
const MAX_INPUT_ROWS = 6;

const ERASE_DOWN = '\x1b[J';
const WRAP_OFF = '\x1b[?7l';
const WRAP_ON = '\x1b[?7h';
const up = (rows: number): string => (rows > 0 ? `\x1b[${rows}A` : '');

/** What is still changing, under what has been printed. */
interface Live {
  /** The model's unfinished line. */
  readonly text?: string;
  readonly status?: string;
  readonly input?: { readonly prompt: string; readonly text: string; readonly cursor: number };
}

/** Prints lines and, on a terminal, keeps a few live rows under them. */
export class Screen {
  readonly #output: Output;
  readonly #stream: OutputStream;
  readonly #isLive: boolean;
  #live: Live = {};
  /** The live row that the cursor is in, if any are drawn. */
  #cursorRow?: number;
  #timer?: NodeJS.Timeout;

  constructor(output: Output, stream: OutputStream) {
    this.#output = output;
    this.#stream = stream;
    this.#isLive = output.isTerminal(stream);
  }

  data(lines: readonly Line[]): void {
    this.#redraw(() => this.#output.data(lines));
  }

  note(lines: readonly Line[]): void {
    this.#redraw(() => this.#output.note(lines));
  }

  /** Streamed text waits for the next frame; a keystroke does not. */
  update(change: Live): void {
    if (!this.#isLive) return;
    this.#live = { ...this.#live, ...change };
    if (this.#live.status === undefined) {
      clearInterval(this.#timer);
      this.#timer = undefined;
    } else {
      this.#timer ??= setInterval(() => this.#redraw(), FRAME_MS).unref();
    }
    if (!this.#timer || 'input' in change) this.#redraw();
  }

  close(): void {
    this.update({ text: undefined, status: undefined, input: undefined });
  }

  #redraw(print?: () => void): void {
    const erase = this.#cursorRow === undefined ? '' : `\r${up(this.#cursorRow)}${ERASE_DOWN}`;
    if (print && erase) this.#stream.write(erase);
    print?.();
    const frame = `${print ? '' : erase}${this.#frame()}`;
    if (frame) this.#stream.write(frame);
  }

  #rowsOf(line: Line): string[] {
    const painted = paint(line, this.#output.hasColour(this.#stream)).replaceAll('\t', '    ');
    const options = { hard: true, wordWrap: false, trim: false };
    return wrapAnsi(painted, this.#stream.columns || 80, options).split('\n');
  }

  #inputRows({ prompt, text, cursor }: NonNullable<Live['input']>): {
    readonly rows: string[];
    readonly row: number;
    readonly column: number;
  } {
    // The space stands for the cell under the cursor, which may be the first of a new row.
    const upToCursor = this.#rowsOf(`${prompt}${text.slice(0, cursor)} `);
    const first = Math.max(0, upToCursor.length - MAX_INPUT_ROWS);
    return {
      rows: this.#rowsOf([bold(prompt), `${text} `]).slice(first, first + MAX_INPUT_ROWS),
      row: upToCursor.length - 1 - first,
      column: stringWidth(upToCursor.at(-1) ?? '') - 1,
    };
  }

  /** The rows fit the window and cannot wrap, so erasing them never reaches what was printed. */
  #frame(): string {
    const { text, status, input } = this.#live;
    const typed = input && this.#inputRows(input);
    const room = Math.max(1, (this.#stream.rows || 24) - MAX_INPUT_ROWS - 2);
    const tail = text?.slice(-room * (this.#stream.columns || 80));
    const above = tail ? prose(tail).flatMap((line) => this.#rowsOf(line).slice(-room)) : [];
    if (status !== undefined) {
      const spinner = SPINNER.charAt(Math.floor(Date.now() / FRAME_MS) % SPINNER.length);
      above.push(...this.#rowsOf([cyan(spinner), dim(` ${status}`)]).slice(0, 1));
    }
    const rows = [...above, ...(typed?.rows ?? [])];
    this.#cursorRow = undefined;
    if (rows.length === 0) return '';
    this.#cursorRow = typed ? above.length + typed.row : rows.length - 1;
    const place = `${up(rows.length - 1 - this.#cursorRow)}\x1b[${(typed?.column ?? 0) + 1}G`;
    return `${WRAP_OFF}${rows.join('\n')}${WRAP_ON}${place}`;
  }
}
