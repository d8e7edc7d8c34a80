import { StringDecoder } from 'node:string_decoder';

/** Keeps the two ends of a text of any length, `maxBytes` in all. */
export class HeadAndTail {
  readonly #maxBytes: number;
  #head = Buffer.alloc(0);
  #tail = Buffer.alloc(0);
  #totalBytes = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  add(text: string): void {
    const bytes = Buffer.from(text);
    this.#totalBytes += bytes.length;
    const room = Math.ceil(this.#maxBytes / 2) - this.#head.length;
    if (room > 0) this.#head = Buffer.concat([this.#head, bytes.subarray(0, room)]);
    const tail = Buffer.concat([this.#tail, bytes.subarray(room)]);
    this.#tail = tail.subarray(Math.max(0, tail.length - Math.floor(this.#maxBytes / 2)));
  }

  result(): { readonly output: string; readonly truncated: boolean } {
    if (this.#totalBytes <= this.#maxBytes) {
      return { output: Buffer.concat([this.#head, this.#tail]).toString(), truncated: false };
    }
    // Neither end keeps part of a character.
    const head = new StringDecoder().write(this.#head);
    const tail = this.#tail.toString().replace(/^\uFFFD{1,3}/, '');
    const omittedBytes = this.#totalBytes - Buffer.byteLength(head + tail);
    return { output: `${head}\n[${omittedBytes} bytes left out]\n${tail}`, truncated: true };
  }
}
