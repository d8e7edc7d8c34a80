import type { Command } from '@tollgate/types';
import { globMatcher } from './glob.ts';

/** `maybe`: it depends on a word that is not known until the script runs. */
export type CommandMatch = 'yes' | 'maybe' | 'no';
export type CommandMatcher = (command: Command) => CommandMatch;

const SHORT_FLAGS = /^-[a-z]{2,}$/i;
const LEADS_UP = /(^|[/=])\.\.(\/|$)/;

export const wordsOf = (text: string): string[] => text.trim().split(/\s+/);

const baseName = (program: string): string => program.replace(/^.*\//s, '');

/** For `allow`: the command must begin with exactly these words, and each must be known. */
export function prefixMatcher(pattern: string): CommandMatcher {
  const matchers = wordsOf(pattern).map((wanted) => {
    const matches = globMatcher(wanted);
    return (word: string) => word === wanted || (!LEADS_UP.test(word) && matches(word));
  });
  return (command) => {
    const isPrefix = matchers.every((matches, index) => {
      const word = command[index];
      return typeof word === 'string' && matches(word);
    });
    return isPrefix ? 'yes' : 'no';
  };
}

/** `-rf` stands for `-r` and `-f`. */
function flagsOf(word: string): string[] {
  return SHORT_FLAGS.test(word) ? Array.from(word.slice(1), (letter) => `-${letter}`) : [word];
}

/** A path without `.` segments, repeated slashes or a last slash. */
function tidy(word: string): string {
  const segments = word.split('/').filter((segment) => segment !== '' && segment !== '.');
  return (word.startsWith('/') ? '/' : '') + segments.join('/') || word.slice(0, 1);
}

/** All that an argument may mean to a program: `--force=yes` is also `--force`, and `yes`. */
function readingsOf(word: string): string[] {
  const [, option = word, value = word] = /^(--[^=]+)=(.*)$/s.exec(word) ?? [];
  return [word, option, tidy(value), ...flagsOf(word)];
}

/**
 * For `ask` and `deny`, which must not be dodged by another spelling: the program is known by its
 * base name, and the other words may stand anywhere among its arguments.
 */
export function presenceMatcher(pattern: string): CommandMatcher {
  const [program = '', ...rest] = wordsOf(pattern);
  const isProgram = globMatcher(baseName(program));
  const wanted = rest.flatMap(flagsOf).map((word) => globMatcher(tidy(word)));
  return ([name, ...args]) => {
    if (typeof name !== 'string') return 'maybe';
    if (!isProgram(baseName(name))) return 'no';
    const readings = args.flatMap((word) => (word === null ? [] : readingsOf(word)));
    if (wanted.every((matches) => readings.some(matches))) return 'yes';
    return args.includes(null) ? 'maybe' : 'no';
  };
}

/** The strongest match of several. */
export function anyMatcher(matchers: readonly CommandMatcher[]): CommandMatcher {
  return (command) => {
    const results = matchers.map((matches) => matches(command));
    if (results.includes('yes')) return 'yes';
    return results.includes('maybe') ? 'maybe' : 'no';
  };
}
