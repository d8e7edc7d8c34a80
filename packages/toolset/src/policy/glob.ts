import picomatch from 'picomatch';

/** Matches names and words, which are not paths: `/` and a leading dot are ordinary characters. */
export function globMatcher(glob: string): (text: string) => boolean {
  const flat = (text: string): string => `_${text.replaceAll('/', '\x01')}`;
  const matches = picomatch(flat(glob));
  return (text) => text === glob || matches(flat(text));
}
