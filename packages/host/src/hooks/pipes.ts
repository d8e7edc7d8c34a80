// Screening goes by the file names that a search prints, so a pipe must pass those on.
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
  const { commands, unanalysed } = analyse(script.replace(PIPE, `| ${PIPED} `));
  if (unanalysed !== undefined) return true;
  const isNested = NESTED.test(script.replace(QUOTED, ''));
  let naming: ReturnType<typeof namingOf>;
  for (const command of commands) {
    const [first, ...rest] = command.map(String);
    const isPiped = first === PIPED;
    if (isPiped && naming) {
      const text = rest.join(' ');
      if (!KEEPS_START.test(text) && (naming === 'above' || !KEEPS_LINES.test(text))) return true;
    } else if (first !== '>' && first !== '<') {
      naming = namingOf(isPiped ? rest : command.map(String));
      if (naming && isNested) return true;
    }
  }
  return false;
}
