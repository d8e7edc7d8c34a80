import { stripVTControlCharacters } from 'node:util';

/** A server's text on one line, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/\p{C}/gu, ' ').trimEnd();
}
