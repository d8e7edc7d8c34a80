/** One character as a URL or JSON writes it. `%C3%A9` is one. */
const ESCAPE = /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|\\u[\da-f]{4}|\\["'\\/nrt]/gi;

const CONTROLS: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t' };

/** A text, perhaps with escapes undone. */
export interface Reading {
  readonly text: string;
  /** Where a position of `text` lies in the text that was first given. */
  readonly origin: (index: number) => number;
}

function characterOf(escape: string): string {
  if (escape.startsWith('%')) return Buffer.from(escape.replaceAll('%', ''), 'hex').toString();
  if (escape.length > 2) return String.fromCharCode(parseInt(escape.slice(2), 16));
  return CONTROLS[escape.charAt(1)] ?? escape.charAt(1);
}

/** Undoes one layer of escapes, however they are mixed. Gives nothing if there are none. */
export function unescaped({ text, origin }: Reading): Reading | undefined {
  if (text.search(ESCAPE) < 0) return undefined;
  const positions = new Uint32Array(text.length + 1);
  let [read, written] = [0, 0];
  const copyUpTo = (end: number): void => {
    while (read < end) positions[written++] = read++;
  };
  const plain = text.replace(ESCAPE, (escape, at: number) => {
    const character = characterOf(escape);
    copyUpTo(at);
    positions.fill(at, written, (written += character.length));
    read += escape.length;
    return character;
  });
  copyUpTo(text.length + 1);
  return { text: plain, origin: (index) => origin(positions[index] ?? text.length) };
}
