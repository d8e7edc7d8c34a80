import picomatch from 'picomatch';

/** The innermost `{a,b}`, or `(a|b)` with the sign before it. */
const GROUP = /\{([^{}()]*,[^{}()]*)\}|[!@?*+]?\(([^{}()]*)\)/g;

/** Matches names and words, which are not paths: `/` and a leading dot are ordinary characters. */
export function globMatcher(glob: string): (text: string) => boolean {
  const flat = (text: string): string => `_${text.replaceAll('/', '\x01')}`;
  // Without `posix`, `[!a]` matches "a".
  const matches = picomatch(flat(glob), { posix: true });
  return (text) => text === glob || matches(flat(text));
}

/** The glob once for each alternative in it, so that a misspelt one cannot hide behind the others. */
export function alternativesOf(glob: string): string[] {
  return Array.from(glob.matchAll(GROUP)).flatMap(
    ({ 0: group, 1: braced, 2: piped = '', index }) => {
      const [before, after] = [glob.slice(0, index), glob.slice(index + group.length)];
      const options = braced === undefined ? piped.split('|') : braced.split(',');
      return options.map((option) => before + option + after);
    },
  );
}
