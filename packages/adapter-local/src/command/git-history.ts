import { basename, join, resolve } from 'node:path';
import { withheldFailure } from '../failures.ts';
import { isWithin } from '../real-path.ts';
import { Withheld } from '../withheld/withheld.ts';
import type { Protections } from '../withheld/withheld.ts';
import type { Survey } from './survey.ts';

/** The words after a git command that prints the files that it is given. */
const PRINTS = /\bgit\b[^\n;&|]{0,200}?\s(?:show|cat-file|grep|diff)\s([^\n;&|]*)/g;
/** As in `HEAD~2:.env` and `:0:.env`. An option's value, such as a format, is none. */
const COMMITTED_PATH = /^(?!-)[^:]*:(?:\d:)?(.+)/;

/** Refuses a command that asks git for a committed version of what is withheld, by its name. */
export function refuseWithheldHistory(
  protections: Protections,
  { secrets, rest }: Survey,
  script: string,
): void {
  const { root } = protections;
  const named = [...script.matchAll(PRINTS)]
    .flatMap(([, words = '']) => words.replace(/["']/g, '').split(/[\s()]+/))
    .flatMap((word) => COMMITTED_PATH.exec(word)?.[1] ?? []);
  if (named.length === 0) return;
  const withheld = new Withheld(protections);
  for (const name of named) {
    const path = resolve(name.startsWith('./') ? root : (rest?.top ?? root), name);
    // Elsewhere in the checkout, only the file's own name can tell.
    const judged = isWithin(root, path) ? path : join(root, basename(path));
    const isCovered = secrets.some((secret) => isWithin(secret.path, path));
    const reason = withheld.reasonFor(judged) ?? (isCovered ? 'secret' : undefined);
    if (reason) throw withheldFailure(reason);
  }
}
