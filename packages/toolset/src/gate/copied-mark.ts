import { parseJson, REDACTED, valueAt } from '@tollgate/types/internal';
import type { CatalogEntry } from '../catalog/entry.ts';

/** What a model is told of a call that `copiesMark`. */
export const COPIED_MARK = `The arguments hold ${REDACTED}, which stands for a secret that you were not shown, and would take its place. Leave that text out: in a file, edit only around it. If you need the value, ask the user to put it in.`;

/** How often a text holds the mark of a redacted secret. */
export const marksIn = (text: string): number => text.split(REDACTED).length - 1;

/** Whether a call could store a mark. One that its tool finds in the original may be put back once. */
export function copiesMark({ effect, verbatim }: CatalogEntry, argumentsText: string): boolean {
  if (['read', 'interact', 'delegate'].includes(effect)) return false;
  const quoted = verbatim === undefined ? undefined : valueAt(parseJson(argumentsText), [verbatim]);
  return marksIn(argumentsText) > (typeof quoted === 'string' ? 2 * marksIn(quoted) : 0);
}
