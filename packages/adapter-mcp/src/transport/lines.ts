const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** Cuts a stream of bytes into whole lines. No JSON string or number spans two of them. */
export class Lines {
  /** The size of the line that has not ended yet. */
  pendingBytes = 0;
  #pending: Uint8Array[] = [];

  /** The lines that this chunk completes, each with its ending. */
  add(chunk: Uint8Array): string[] {
    const end = Math.max(chunk.lastIndexOf(LINE_FEED), chunk.lastIndexOf(CARRIAGE_RETURN)) + 1;
    const text = end > 0 ? this.#take(chunk.subarray(0, end)) : '';
    this.#pending.push(chunk.subarray(end));
    this.pendingBytes += chunk.length - end;
    return text.match(/[^\r\n]*[\r\n]/g) ?? [];
  }

  /** What follows the last whole line. */
  rest(): string {
    return this.#take();
  }

  #take(...last: Uint8Array[]): string {
    const text = Buffer.concat([...this.#pending, ...last]).toString();
    this.#pending = [];
    this.pendingBytes = 0;
    return text;
  }
}
