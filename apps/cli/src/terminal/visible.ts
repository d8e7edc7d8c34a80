/** Controls, bidi marks, half characters, and all else that a terminal obeys or does not draw. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Joiners and presentation selectors, which emoji and several scripts need. */
const SHAPING = new Set(['\u200c', '\u200d', '\ufe0e', '\ufe0f']);

/** JSON's own escapes, so that JSON text keeps its meaning. */
const escaped = (character: string): string =>
  character.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/**
 * Spells out every character that could move the cursor, reorder text or go unseen; line feeds too.
 * Each is judged alone, so it does not matter where a stream cuts an escape sequence.
 */
export const visible = (text: string): string =>
  text.replace(UNSEEN, (character) => (character === '\t' ? character : escaped(character)));

/** What a terminal obeys, apart from tabs and the ends of lines. */
const OBEYED = /\r(?!\n)|[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/gu;

/** Text for a file or a program, which may yet end up on a terminal: the rest of it stays as it is. */
export const inert = (text: string): string => text.replace(OBEYED, escaped);

/** As `visible`, for one line of prose, which nobody approves, and so may keep its joiners. */
export const visibleProse = (text: string): string =>
  text
    .replace(/\r$/, '')
    .replace(UNSEEN, (character) => (SHAPING.has(character) ? character : visible(character)));
