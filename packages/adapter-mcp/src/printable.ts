import { stripVTControlCharacters } from 'node:util';
import { clip } from '@tollgate/toolset/internal';
import type { Redactor } from '@tollgate/types';

const MAX_QUOTED_CHARACTERS = 500;

/** A server's text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/\p{C}/gu, ' ').trimEnd();
}

/** A server's words for an error's message: printable, short, and with no secret. */
export function quoted(text: string, redactor: Redactor): string {
  // Making text printable can change a secret, and can also join one that colours had split.
  return clip(redactor.redactAll(printable(redactor.redact(text))), MAX_QUOTED_CHARACTERS);
}
