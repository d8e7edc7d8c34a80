// Whether what a search prints can still be screened at the end of its script.
import { analyse } from '@tollgate/tools/internal';

/** Put before each command that reads a pipe, since an analysis only lists commands. */
const PIPED = '\uE001';
const PIPE = /(?<![|>])\|(?!\|)&?\s*/g;
/** Output can leave a group, a loop or a substitution by a way that the list does not show. */
const NESTED = /[({`]|\b(done|fi|esac)\b/;
const QUOTED = /\\.|'[^']*'|"(?:[^"\\]|\\.)*"/gs;

const RECURSIVE = /^-[^-]*[rRd]|^--(rec|der|dir)/;
const CONTEXT = /^-[^-]*[ABC\d]|^--(after|before|context|passthr)/;
const PATCH = /^-[^-]*[puULcm]|^--(patch|unif|cc|dd|word|binary|remerge|diff-merges)/;
const SUMMARY = /^--(stat|shortstat|numstat|name-|no-patch)/;

/** These keep a text from its start. */
const KEEPS_START = /^(head|wc)( |$)|^cat$|^sed -n 1,\S+$/;
/** These may drop or move lines, and keep how each begins. */
const KEEPS_LINES =
  /^(sort|sed)( |$)|^tail( -n)?( [-+]?\d+)?$|^cut -c ?1?-\d+$|^(grep|rg)( -[viEFwce]+| [^-\s]\S*)+$/;

/** Git fails after it has printed only with these, and a filter only if it reads a file as well. */
const FAILS_LATE = /^(--exit-code|--check|-|\/dev\/stdin)$/;
const ENDS_WELL = /^[^#]*(\|\||;)\s*true\s*$/;

/** A command, and whether it reads what the one before it prints. */
interface Stage {
  readonly words: readonly string[];
  readonly isPiped: boolean;
}

/** A script's commands without its redirections. Nothing, if it cannot be read. */
function stagesOf(script: string): Stage[] | undefined {
  const { commands, unanalysed } = analyse(script.replace(PIPE, `| ${PIPED} `));
  if (unanalysed !== undefined) return undefined;
  return commands
    .filter(([first]) => first !== '>' && first !== '<')
    .map((command) => {
      const isPiped = command[0] === PIPED;
      return { words: command.slice(isPiped ? 1 : 0).map(String), isPiped };
    });
}

/** Where a command puts the names of files that it was not given, if it prints their lines. */
function namingOf([program, ...args]: readonly string[]): 'each_line' | 'above' | undefined {
  const has = (option: RegExp): boolean => args.some((word) => option.test(word));
  if (program === 'git') {
    const isDiff = ['diff', 'show'].includes(args[0] ?? '') && !has(SUMMARY);
    return isDiff || has(PATCH) ? 'above' : undefined;
  }
  const isSearch = program === 'rg' ? !has(/^--files$/) : program === 'grep' && has(RECURSIVE);
  if (!isSearch) return undefined;
  return has(CONTEXT) ? 'above' : 'each_line';
}

/** Whether a script may print what a search found apart from its file's name, as `grep -r KEY . | nl` does. */
export function hidesNames(script: string): boolean {
  const stages = stagesOf(script);
  if (!stages) return true;
  const isNested = NESTED.test(script.replace(QUOTED, ''));
  let naming: ReturnType<typeof namingOf>;
  for (const { words, isPiped } of stages) {
    if (isPiped && naming) {
      const text = words.join(' ');
      if (!KEEPS_START.test(text) && (naming === 'above' || !KEEPS_LINES.test(text))) return true;
    } else {
      naming = namingOf(words);
      if (naming && isNested) return true;
    }
  }
  return false;
}

/** Whether a script may print what a search found and then fail, as `grep -r` does at a folder that it cannot read. */
export function mayFailAfterSearch(script: string): boolean {
  const stages = stagesOf(script) ?? [];
  const search = stages.findIndex(({ words }) => namingOf(words));
  if (search < 0 || ENDS_WELL.test(script.replace(QUOTED, '""'))) return false;
  if (stages.slice(search + 1).some(({ isPiped }) => !isPiped)) return true;
  const last = stages.at(-1)?.words ?? [];
  return last.some((word) => FAILS_LATE.test(word)) || (last[0] !== 'git' && !!namingOf(last));
}
