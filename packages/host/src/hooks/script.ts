// What a script touches, as far as its words show. The client runs it, so no sandbox of ours does.
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { isWithin } from '@tollgate/adapter-local/internal/path-judge';
import type { JudgedPath } from '@tollgate/adapter-local/internal/path-judge';
import { analyse } from '@tollgate/tools/internal';
import type { Command, Footprint } from '@tollgate/types';
import { isGuarded, resourceOf } from './paths.ts';
import type { Place } from './paths.ts';
import { hidesNames, mayFailAfterSearch } from './pipes.ts';

const MAX_PATHS = 500;
const MAX_FOLDERS = 8;
const MAX_WORD_CHARACTERS = 1000;
const MAX_NAME_BYTES = 255;

const PREFIX = /^[^=:]*[=:](?!\/\/)@?|^@|^-\w(?=[./])/;
const LEFT_OUT = /^--exclude(-dir)?=/;
const UNSCREENED =
  'If this search failed, lines of withheld files could not be taken out of its output. Run it again with `|| true` at the end.';
const HARMLESS_FILE = /^\/dev\/(null|stdin|stdout|stderr)$/;

/** Stands for `*` while a script is read, since a word with a wildcard would count as unknown. */
const STAR = '\uE000';
const HOME = /(?<=^|[\s<>])~(?=[\s/]|$)|\$HOME\b|\$\{HOME\}/g;

const never = /(?!)/;

/** Programs that only look, each with the arguments that would make it do more, or hide whose lines it prints. */
const LOOKING = new Map<string, RegExp>([
  ...['<', 'cat', 'echo', 'head', 'ls', 'nl', 'pwd', 'stat', 'tail', 'true'].map(
    (program) => [program, never] as const,
  ),
  ['cd', /^-/],
  ['cut', /^-(?!c)/],
  ['wc', /^--f/],
  ['sort', /^-[^-]*[oT]|^--[cfot]/],
  ['grep', /^-[^-]*[hzZbT]|^--(n[ou]|byte|init|colo)/],
  ['rg', /^-[^-]*[Ip0]|^--(pre|hostname|no-filename|heading|json|null|field|path|color)/],
  ['find', /^-(exec|ok|delete|fprint|fls|files0)/],
  ['sed', /^-(?!n$)/],
  ['git', /^--(ou|ext|no-index|no-prefix|src-prefix|line-prefix|colo|show-sig)/],
]);

/** These take a word as a name or a text, and open no file by it. */
const NAMING = new Set(['echo', 'printf', 'ls', 'stat', 'test', '[', 'export']);
const WRITING = new Set(['>', 'rm', 'mv', 'tee', 'touch', 'truncate']);
const FETCHING = new Set(['curl', 'wget', 'gh', 'glab', 'ssh', 'scp', 'nc', 'lynx', 'w3m']);

function onlyLooks([program, ...args]: Command): boolean {
  const doesMore = LOOKING.get(program ?? '');
  if (
    !doesMore ||
    args.some((word) => word === null || word.length > MAX_WORD_CHARACTERS || doesMore.test(word))
  )
    return false;
  const [first, second] = args.map(String);
  if (program === 'git') return ['status', 'diff', 'log', 'show'].includes(first ?? '');
  if (program === 'sed') return first === '-n' && /^\d+(,(\d+|\$))?p$/.test(second ?? '');
  return program !== 'cd' || first !== undefined;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** The words that the shell makes of one with wildcards, or else that word. */
function expanded(folder: string, word: string): string[] {
  if (!word.includes(STAR)) return [word];
  const names = word.split('/');
  let paths = [''];
  for (const [index, name] of names.entries()) {
    const end = index < names.length - 1 ? '/' : '';
    const matches = name.includes(STAR) && wildcardMatcher(name);
    paths = paths.slice(0, MAX_PATHS + 1).flatMap((path) => {
      const found = matches
        ? namesIn(isAbsolute(path) ? path : `${folder}/${path}`).filter(matches)
        : [name];
      return found.map((one) => path + one + end);
    });
  }
  return paths.length > 0 ? paths : [word.replaceAll(STAR, '*')];
}

function wildcardMatcher(pattern: string): (name: string) => boolean {
  const [start = '', ...parts] = pattern.split(STAR);
  const end = parts.pop() ?? '';
  return (name) => {
    if (!name.startsWith(start) || (name.startsWith('.') && start === '')) return false;
    let at = start.length;
    for (const part of parts) {
      if (!name.includes(part, at)) return false;
      at = name.indexOf(part, at) + part.length;
    }
    return name.slice(at).endsWith(end);
  };
}

/** A path can be all of a word, or follow a prefix, as in `--file=a`, `HEAD:a`, `-fa` and `@a`. */
function pathsIn(word: string): string[] {
  if (LEFT_OUT.test(word)) return [];
  const couldBePath = (path: string): boolean =>
    /^[^\0]+$/.test(path) &&
    path.length <= MAX_WORD_CHARACTERS &&
    path.split('/').every((name) => Buffer.byteLength(name) <= MAX_NAME_BYTES);
  return [...new Set([word, word.replace(PREFIX, '')])].filter(
    (path) => couldBePath(path) && !HARMLESS_FILE.test(path),
  );
}

/** Git would take its settings, which can name programs, from such a folder that an agent has made. */
function isInBareRepository(root: string, folder: string): boolean {
  if (!isWithin(root, folder) || existsSync(join(folder, '.git'))) return false;
  if (existsSync(join(folder, 'HEAD'))) return true;
  return folder !== root && isInBareRepository(root, dirname(folder));
}

/** What is known of a script besides its commands. */
export interface Survey {
  /** Only one that does nothing but look at the workspace has no `*`, and so no `writes`. */
  readonly footprint: Footprint;
  /** Those that its commands may run in. */
  readonly folders: readonly string[];
}

/** Throws if a script names a file that is withheld, or only looks and could show one. `start` is the folder that it starts in. */
export function survey(place: Place, script: string, start: JudgedPath): Survey {
  const { judge } = place;
  const { commands, unanalysed } = analyse(script.replace(HOME, homedir()).replaceAll('*', STAR));
  const folders = new Set([start.hostPath]);
  const reads = new Set([resourceOf(start)]);
  const writes = new Set<string>();
  let isKnown = unanalysed === undefined && analyse(script).unanalysed === undefined;
  let judged = 0;
  for (const command of commands) {
    const [program, ...words] = command;
    const name = basename(program ?? '');
    const from = [...folders].slice(-MAX_FOLDERS);
    const spelt = from.flatMap((folder) =>
      words
        .flatMap((word) => (word === null ? [] : expanded(folder, word)))
        .map((word) => ({ folder, word })),
    );
    // A wildcard can match a file that is named like an option.
    const looks =
      onlyLooks(command) && onlyLooks([program ?? null, ...spelt.map(({ word }) => word)]);
    isKnown &&=
      looks && !(name === 'git' && from.some((one) => isInBareRepository(judge.root, one)));
    for (const { folder, word } of spelt) {
      for (const path of pathsIn(word)) {
        if (++judged > MAX_PATHS) break;
        const found = judge.judge(folder, path);
        if (NAMING.has(name) && found.path !== undefined) continue;
        const isOperand = WRITING.has(name) && !word.startsWith('-');
        const mayChange = !looks && !NAMING.has(name) && isGuarded(place, found.hostPath);
        if (isOperand || mayChange) writes.add(resourceOf(found));
        else if (found.exists) reads.add(resourceOf(found));
        if (name === 'cd' && found.isFolder) folders.add(found.hostPath);
      }
    }
  }
  isKnown &&= !hidesNames(script);
  if (isKnown && place.client.keepsFailures && mayFailAfterSearch(script))
    throw new Error(UNSCREENED);
  const isInside = [...reads].every((resource) => resource.startsWith('file:'));
  const rest =
    isKnown && isInside && judged <= MAX_PATHS && folders.size <= MAX_FOLDERS ? [] : ['*'];
  return {
    footprint: { reads: [...rest, ...reads], writes: [...rest, ...writes] },
    folders: [...folders],
  };
}

/** Whether a script may print what a stranger wrote, and not only what comes of the workspace. */
export function mayFetch(script: string): boolean {
  const { commands, unanalysed } = analyse(script);
  const fetches = (words: Command): boolean =>
    FETCHING.has(basename(words[0] ?? '')) || words.some((word) => /^\w+:\/\//.test(word ?? ''));
  return unanalysed !== undefined || commands.some(fetches);
}
