import { StringDecoder } from 'node:string_decoder';

/** Keeps the two ends of a text of any length, `maxBytes` in all. */
export class HeadAndTail {
  readonly #maxBytes: number;
  readonly #head: Buffer[] = [];
  #tail: Buffer[] = [];
  #tailBytes = 0;
  #totalBytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  add(text: string): void {
    const bytes = Buffer.from(text);
    const room = Math.max(0, Math.ceil(this.#maxBytes / 2) - this.#totalBytes);
    this.#totalBytes += bytes.length;
    if (room > 0) this.#head.push(bytes.subarray(0, room));
    if (room >= bytes.length) return;
    this.#tail.push(bytes.subarray(room));
    this.#tailBytes += bytes.length - room;
    // Only now and then, so that each byte is copied a bounded number of times.
    if (this.#tailBytes > this.#maxBytes) this.#trimTail();
  }

  #trimTail(): Buffer {
    const excess = Math.max(0, this.#tailBytes - Math.floor(this.#maxBytes / 2));
    const tail = Buffer.concat(this.#tail).subarray(excess);
    this.#tail = [tail];
    this.#tailBytes = tail.length;
    return tail;
  }

  result(): { readonly output: string; readonly truncated: boolean } {
    if (this.#totalBytes <= this.#maxBytes) {
      return { output: Buffer.concat([...this.#head, ...this.#tail]).toString(), truncated: false };
    }
    // Neither end keeps part of a character.
    const head = new StringDecoder().write(Buffer.concat(this.#head));
    const tail = this.#trimTail()
      .toString()
      .replace(/^\uFFFD{1,3}/, '');
    const omittedBytes = this.#totalBytes - Buffer.byteLength(head + tail);
    return { output: `${head}\n[${omittedBytes} bytes left out]\n${tail}`, truncated: true };
  }
}
