import { TollgateError } from '@tollgate/types';

const decoder = new TextDecoder();

/** A file's text as a model sees it: without a byte order mark, and with LF for CRLF. */
export const textOf = (bytes: Uint8Array): string => decoder.decode(bytes).replaceAll('\r\n', '\n');

export const isText = (bytes: Uint8Array): boolean => !bytes.includes(0);

export function assertText(bytes: Uint8Array): void {
  if (isText(bytes)) return;
  throw new TollgateError(
    'not_text',
    'That file holds NUL bytes, so it is binary or UTF-16, not UTF-8 text. Inspect or convert it with a command, such as `file` or `iconv`.',
  );
}

/** A path on one line, whatever characters it holds. */
export const shownPath = (path: string): string =>
  /\p{Cc}/u.test(path) ? JSON.stringify(path) : path;

export const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;
