import { isUnknown, MANY_UNKNOWN, ONE_UNKNOWN } from './words.ts';

/** What a command does besides being itself. */
export interface Unwrapped {
  readonly runs?: readonly (readonly string[])[];
  /** `NAME=value` for each variable that it exports. */
  readonly exports?: readonly string[];
  /** The names of the variables that it sets or unsets. */
  readonly sets?: readonly string[];
  readonly script?: { readonly text: string; readonly dialect?: 'bash' | 'sh' };
  /** Set if it runs something that cannot be read from its words. */
  readonly isOpaque?: boolean;
}

/** Reads from a command's arguments what else it does. */
export type Unwrap = (args: readonly string[]) => Unwrapped;

/** The answer for a command that could run anything. */
export const OPAQUE: Unwrapped = { isOpaque: true };

/** A program's options, as patterns. Any other option might hide a command, so it is opaque. */
interface Grammar {
  readonly flags?: string;
  /** Options that take a value, attached or as the next word. */
  readonly valued?: string;
  /** How many operands come before the command. */
  readonly operands?: number;
}

interface Parsed {
  readonly options: readonly (readonly [option: string, value?: string])[];
  readonly rest: readonly string[];
}

function parseOptions(args: readonly string[], grammar: Grammar): Parsed | undefined {
  const { flags = '(?!)', valued = '(?!)', operands = 0 } = grammar;
  const options: [string, string?][] = [];
  const rest = [...args];
  while (rest[0]?.startsWith('-')) {
    const word = rest.shift() ?? '';
    if (word === '--') break;
    if (new RegExp(`^(${flags})$`).test(word)) {
      options.push([word]);
      continue;
    }
    const [, option, attached] = new RegExp(`^(${valued})(.*)$`, 's').exec(word) ?? [];
    if (option === undefined || attached === undefined) return undefined;
    const isLong = option.startsWith('--');
    if (isLong && !/^(=|$)/.test(attached)) return undefined;
    const value = attached === '' ? rest.shift() : attached.slice(Number(isLong));
    if (value === undefined || isUnknown(value)) return undefined;
    options.push([option, value]);
  }
  return rest.splice(0, operands).some(isUnknown) ? undefined : { options, rest };
}

/** Reads a command's options, and hands what it finds to `then`. */
export const withOptions =
  (grammar: Grammar, then: (parsed: Parsed) => Unwrapped): Unwrap =>
  (args) => {
    const parsed = parseOptions(args, grammar);
    return parsed ? then(parsed) : OPAQUE;
  };

const valuesOf = ({ options }: Parsed, name: RegExp): string[] =>
  options.flatMap(([option, value]) => (name.test(option) && value !== undefined ? [value] : []));

/** For a program that runs whatever follows its options. */
export const prefix = (grammar: Grammar): Unwrap =>
  withOptions(grammar, ({ rest }) => ({ runs: [rest] }));

/** For programs that take `NAME=value` before the command. */
function afterAssignments(parsed: Parsed): Unwrapped {
  const { rest } = parsed;
  const count = [...rest, ''].findIndex((word) => !word.includes('='));
  // To `env`, a lone dash is an option even here.
  if (rest[count]?.startsWith('-')) return OPAQUE;
  return { exports: rest.slice(0, count), runs: [rest.slice(count)] };
}

const xargs = withOptions(
  {
    flags: '-[0rtx]+|--null|--no-run-if-empty|--verbose',
    valued: '-[adEILnPs]|--max-args|--max-procs|--delimiter|--arg-file',
  },
  (parsed) => {
    const marks = valuesOf(parsed, /^-I$/);
    const command = parsed.rest.length > 0 ? parsed.rest : ['echo'];
    const filled = command.map((word) =>
      marks.some((mark) => word.includes(mark)) ? ONE_UNKNOWN : word,
    );
    return { runs: [[...filled, MANY_UNKNOWN]] };
  },
);

const find: Unwrap = (args) => {
  if (args.some(isUnknown)) return OPAQUE;
  const isEnd = (word: string, index: number, words: readonly string[]): boolean =>
    word === ';' || (word === '+' && words[index - 1] === '{}');
  const runs = args.flatMap((word, index) => {
    if (!/^-(exec|ok)(dir)?$/.test(word)) return [];
    const words = [...args.slice(index + 1), ';'];
    const command = words.slice(0, words.findIndex(isEnd));
    return [command.map((each) => (each.includes('{}') ? MANY_UNKNOWN : each))];
  });
  return { runs };
};

/** Only `-c` with a fixed text can be read. A file, or standard input, could hold anything. */
const shell =
  (dialect: 'bash' | 'sh'): Unwrap =>
  (args) => {
    const isOption = (word: string, index: number): boolean =>
      /^-[ceuvx]+o?$|^-o$|^--no(rc|profile)$/.test(word) ||
      (/^(pipefail|errexit|nounset)$/.test(word) && /^-\w*o$/.test(args[index - 1] ?? ''));
    const count = [...args, ''].findIndex((word, index) => !isOption(word, index));
    const options = args.slice(0, count);
    const text = args[count];
    const isInline = options.some((word) => /^-\w*c/.test(word)) && !options.at(-1)?.endsWith('o');
    return isInline && text !== undefined && !/^[-+]/.test(text)
      ? { script: { text, dialect } }
      : OPAQUE;
  };

const OTHER_LAUNCHERS = `ash csh fish ksh mksh rbash tcsh yash zsh
  bwrap capsh chpst chroot chrt daemonize entr fakeroot firejail flock gosu ltrace newgrp nsenter
  numactl parallel pkexec prlimit proot run-parts runuser screen script setarch setpriv sg
  start-stop-daemon strace su su-exec systemd-run taskset tmux unbuffer unshare valgrind watch
  xvfb-run`.split(/\s+/);

/** Programs whose job is to run another. */
export const WRAPPERS = new Map<string, Unwrap>([
  ['bash', shell('bash')],
  ['sh', shell('sh')],
  ['dash', shell('sh')],
  ['busybox', prefix({})],
  ['toybox', prefix({})],
  ['doas', prefix({ flags: '-n', valued: '-u' })],
  [
    'env',
    withOptions(
      { flags: '-[i0v]*|--ignore-environment', valued: '-[uC]|--unset|--chdir' },
      (parsed) => ({ ...afterAssignments(parsed), sets: valuesOf(parsed, /^-u|^--unset/) }),
    ),
  ],
  ['find', find],
  ['ionice', prefix({ flags: '-t', valued: '-[cn]' })],
  ['nice', prefix({ flags: '-\\d+', valued: '-n|--adjustment' })],
  ['nohup', prefix({})],
  ['setsid', prefix({ flags: '-[cfw]+|--fork|--wait' })],
  ['stdbuf', prefix({ valued: '-[ioe]' })],
  ['sudo', withOptions({ flags: '-[EHn]+', valued: '-[ug]|--user|--group' }, afterAssignments)],
  ['time', prefix({ flags: '-[pv]+', valued: '-f' })],
  [
    'timeout',
    prefix({
      flags: '-v|--foreground|--preserve-status',
      valued: '-[ks]|--kill-after|--signal',
      operands: 1,
    }),
  ],
  ['xargs', xargs],
  ...OTHER_LAUNCHERS.map((name): [string, Unwrap] => [name, () => OPAQUE]),
]);
