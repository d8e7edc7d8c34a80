// `useChat` posts the whole history each time, with every photo in it. The journal has all of that, so
// all but the last message is dropped as it arrives, and no earlier one can get a later one refused.
import { TollgateError } from '@tollgate/types';
import type { Abridge } from '../http/exchange.ts';

/** How many bodies' worth a history may be. */
const HISTORY_FACTOR = 64;

const [QUOTE, BACKSLASH, COMMA, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,[]{}');

/** Tells the structure of a JSON text from what is in its strings. */
class Scanner {
  #depth = 0;
  #isInList = false;
  #isInString = false;
  #isEscaped = false;

  /** Says if the next byte opens a list in the top object, parts two of its items, or closes it. */
  take(byte: number | undefined): 'open' | 'next' | 'close' | undefined {
    if (this.#isInString) {
      this.#isInString = this.#isEscaped || byte !== QUOTE;
      this.#isEscaped = !this.#isEscaped && byte === BACKSLASH;
    } else if (byte === QUOTE) {
      this.#isInString = true;
    } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (++this.#depth !== 2) return undefined;
      this.#isInList = byte === OPEN_LIST;
      return this.#isInList ? 'open' : undefined;
    } else if (byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      return this.#depth-- === 2 && this.#isInList ? 'close' : undefined;
    }
    return byte === COMMA && !this.#isInString && this.#depth === 2 && this.#isInList
      ? 'next'
      : undefined;
  }
}

function checkHistory(sizeBytes: number, maxBytes: number): void {
  if (sizeBytes <= maxBytes * HISTORY_FACTOR) return;
  const message = `The chat is larger than ${maxBytes * HISTORY_FACTOR} bytes. Send only its last message.`;
  throw new TollgateError('body_too_large', message);
}

async function* lastItems(
  body: AsyncIterable<Uint8Array>,
  maxBytes: number,
): AsyncGenerator<Uint8Array> {
  const scanner = new Scanner();
  /** The item that is arriving. Once it is too large, no more of it is needed to refuse it. */
  let item: { pieces: Uint8Array[]; sizeBytes: number } | undefined;
  function* keep(piece: Uint8Array): Generator<Uint8Array, void, void> {
    if (!item) return yield piece;
    if (item.sizeBytes <= maxBytes) item.pieces.push(piece);
    item.sizeBytes += piece.length;
  }

  let sizeBytes = 0;
  for await (const chunk of body) {
    checkHistory((sizeBytes += chunk.length), maxBytes);
    let start = 0;
    for (let at = 0; at < chunk.length; at++) {
      const mark = scanner.take(chunk[at]);
      if (!mark) continue;
      if (mark !== 'next') yield* [...(item?.pieces ?? []), chunk.subarray(start, at + 1)];
      item = mark === 'close' ? undefined : { pieces: [], sizeBytes: 0 };
      start = at + 1;
    }
    yield* keep(chunk.subarray(start));
  }
}

/** Keeps only the last item of each list in a body's top object. */
export const toLastMessage: Abridge = ({ headers: given, body }, maxBytes) => {
  checkHistory(Number(given.get('content-length')), maxBytes);
  const headers = new Headers(given);
  headers.delete('content-length');
  return { headers, body: body && lastItems(body, maxBytes) };
};
