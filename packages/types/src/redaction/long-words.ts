/** No token of a known shape is shorter. */
const MIN_CHARACTERS = 20;

const IS_IN_WORD = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.+/-]/.test(String.fromCharCode(code))),
);

/**
 * The words of a text that are long enough to hold a token, each after the character before it. This
 * looks only where such a word would end, and so steps over most of an ordinary text.
 */
export function longWordsIn(text: string): string {
  const isInWord = (at: number): boolean => IS_IN_WORD[text.charCodeAt(at)] === 1;
  let words = '';
  for (let start = 0; start + MIN_CHARACTERS <= text.length;) {
    let at = start + MIN_CHARACTERS - 1;
    while (at >= start && isInWord(at)) at--;
    if (at < start) {
      for (at = start + MIN_CHARACTERS; at < text.length && isInWord(at);) at++;
      words += text.slice(Math.max(start - 1, 0), at);
    }
    start = at + 1;
  }
  return words;
}
