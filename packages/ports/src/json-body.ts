import { TollgateError } from '@tollgate/types';
import {
  excessOfBody,
  inexactNumberIn,
  protectNumbers,
  tooManyDigits,
} from '@tollgate/types/internal';

const JSON_TYPE = /^application\/json\s*(;|$)/i;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** A `Request`, or as much of one as is read here. */
interface Sent {
  readonly headers: Headers;
  readonly body: AsyncIterable<Uint8Array> | null;
}

interface Reading {
  /** Marks a long number for `restoreNumbers`. Without this it is refused, and never rounded. */
  readonly keepsLongNumbers?: boolean;
  readonly parse?: (text: string) => unknown;
}

const invalid = (message: string): TollgateError => new TollgateError('request_invalid', message);

function notJson(): TollgateError {
  const message = 'Send the body as JSON, with the header "Content-Type: application/json".';
  return new TollgateError('media_type_unsupported', message);
}

function checkSize(sizeBytes: number, maxBytes: number): void {
  if (sizeBytes > maxBytes)
    throw new TollgateError('body_too_large', `The body is larger than ${maxBytes} bytes.`);
}

/** A declared length is refused before any byte is read, and an undeclared one as it is passed. */
async function bytesOf({ headers, body }: Sent, maxBytes: number): Promise<Uint8Array> {
  checkSize(Number(headers.get('content-length')), maxBytes);
  const chunks: Uint8Array[] = [];
  let sizeBytes = 0;
  for await (const chunk of body ?? []) {
    sizeBytes += chunk.length;
    checkSize(sizeBytes, maxBytes);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A request's body, which must be JSON and within every limit, or `undefined` if it has none. */
export async function readJsonBody(
  request: Sent,
  maxBytes: number,
  { keepsLongNumbers = false, parse = JSON.parse }: Reading = {},
): Promise<unknown> {
  const type = request.headers.get('content-type');
  if (type !== null && !JSON_TYPE.test(type)) throw notJson();
  try {
    const text = utf8.decode(await bytesOf(request, maxBytes));
    if (type === null && text === '') return undefined;
    if (type === null) throw notJson();
    const excess = excessOfBody(text);
    if (excess) throw invalid(excess);
    if (keepsLongNumbers) return parse(protectNumbers(text));
    const inexact = inexactNumberIn(text);
    if (inexact !== undefined) throw invalid(`The body holds ${tooManyDigits(inexact)}.`);
    return parse(text);
  } catch (error) {
    if (error instanceof TollgateError) throw error;
    // The parser's own words would quote the body.
    throw invalid('The body is not valid JSON.');
  }
}
