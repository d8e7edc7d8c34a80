/** Bytes as a string of one character each, so that those which are not UTF-8 survive. */
const raw = (bytes: Uint8Array): string => Buffer.from(bytes).toString('latin1');
const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** Finds a text in a file, taking LF and CRLF for the same, and replaces it. */
export class Occurrences {
  /** Where each occurrence starts, in the file with LF line endings. */
  readonly #starts: number[] = [];
  readonly #file: string;
  readonly #length: number;
  /** As in `aa` within `aaa`, which can be replaced in two ways. */
  readonly #overlapsItself: boolean;

  constructor(bytes: Uint8Array, text: string) {
    this.#file = raw(bytes);
    const plain = withLf(this.#file);
    const sought = withLf(raw(Buffer.from(text)));
    this.#length = sought.length;
    for (let at = plain.indexOf(sought); at >= 0; at = plain.indexOf(sought, at + sought.length)) {
      this.#starts.push(at);
    }
    const [first = 0] = this.#starts;
    this.#overlapsItself = this.count === 1 && plain.includes(sought, first + 1);
  }

  /** How many would be replaced. */
  get count(): number {
    return this.#starts.length;
  }

  /** How many a reader could take to be meant. */
  get candidates(): number {
    return this.count + Number(this.#overlapsItself);
  }

  /** Every other byte is kept. New lines end as the line does on which they are put. */
  replaceWith(text: string): Uint8Array {
    const file = this.#file;
    const lf = withLf(raw(Buffer.from(text)));
    const crlf = lf.replaceAll('\n', '\r\n');
    let position = 0;
    let plainPosition = 0;
    const advanceTo = (target: number): number => {
      for (; plainPosition < target; plainPosition++) {
        position += file.startsWith('\r\n', position) ? 2 : 1;
      }
      return position;
    };

    const lastLineEnd = file.lastIndexOf('\n');
    let lineEnd = -1;
    let edited = '';
    for (const start of this.#starts) {
      edited += file.slice(position, advanceTo(start));
      if (lineEnd < position) {
        lineEnd = position > lastLineEnd ? lastLineEnd : file.indexOf('\n', position);
      }
      edited += file[lineEnd - 1] === '\r' ? crlf : lf;
      advanceTo(start + this.#length);
    }
    return Buffer.from(edited + file.slice(position), 'latin1');
  }
}
