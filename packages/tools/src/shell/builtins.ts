import { isUnknown, MANY_UNKNOWN } from './words.ts';
import { OPAQUE, prefix, withOptions } from './wrappers.ts';
import type { Unwrap } from './wrappers.ts';

/** `export` and its kin. Other options make arrays, integers and references, which run code. */
const declaration = withOptions({ flags: '-[prx]+' }, ({ rest }) => ({
  sets: rest.map((word) => word.split(/\+?=/, 1).join('')),
}));

/** `-v 'a[$(command)]'` runs the command, so words that could come to that are opaque. */
const test: Unwrap = (args) => {
  const couldRun = (word: string, index: number): boolean =>
    word === MANY_UNKNOWN ||
    ((word === '-v' || isUnknown(word)) && /[[\0]/.test(args[index + 1] ?? ''));
  return { isOpaque: args.some(couldRun) };
};

/** Options such as `-k`, `-a` and `-H` change how the rest of the script is read. */
const set: Unwrap = (args) => {
  const isPlain = (word: string): boolean =>
    /^([-+][efuvxE]*o?|pipefail|errexit|nounset|xtrace)$/.test(word);
  return { isOpaque: !args.slice(0, [...args, '--'].indexOf('--')).every(isPlain) };
};

const printf: Unwrap = ([first = '']) => ({ isOpaque: first.startsWith('-v') || isUnknown(first) });

const REDEFINING = `. source alias bind compgen complete enable fc hash let mapfile readarray
  shopt`.split(/\s+/);

/** The shell's own commands that run others, or set variables. */
export const BUILTINS = new Map<string, Unwrap>([
  ['builtin', prefix({})],
  [
    'command',
    withOptions({ flags: '-[pvV]' }, ({ options, rest }) =>
      options.some(([option]) => option !== '-p') ? {} : { runs: [rest] },
    ),
  ],
  ['exec', prefix({ flags: '-c' })],
  ['eval', withOptions({}, ({ rest }) => ({ script: { text: rest.join(' ') } }))],
  ['trap', withOptions({ flags: '-[lp]?' }, ({ rest: [text = ''] }) => ({ script: { text } }))],
  ['jobs', withOptions({ flags: '-[lnprs]+' }, ({ rest }) => ({ isOpaque: rest.some(isUnknown) }))],
  ['wait', (args) => ({ isOpaque: args.some((word) => /^-.*p|\0/.test(word)) })],
  ['getopts', (args) => (args.some(isUnknown) ? OPAQUE : { sets: args.slice(1, 3) })],
  ['unset', withOptions({ flags: '-[fv]' }, ({ rest }) => ({ sets: rest }))],
  ['read', withOptions({ flags: '-[rs]+', valued: '-[dnNptu]' }, ({ rest }) => ({ sets: rest }))],
  ['printf', printf],
  ['set', set],
  ['test', test],
  ['[', test],
  ...['declare', 'export', 'local', 'readonly', 'typeset'].map((name): [string, Unwrap] => [
    name,
    declaration,
  ]),
  ...REDEFINING.map((name): [string, Unwrap] => [name, () => OPAQUE]),
]);
