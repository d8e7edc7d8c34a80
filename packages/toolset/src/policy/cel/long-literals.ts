import type { ASTNode } from '@marcbachmann/cel-js';
import { isInexact, isJsonObject, tooManyDigits } from '@tollgate/types/internal';

const COMPARISONS = new Set(['==', '!=', '<', '<=', '>', '>=', 'in']);

const sourceOf = ({ input, start, end }: ASTNode): string => input.slice(start, end);

function nodesIn(tree: unknown): ASTNode[] {
  if (Array.isArray(tree)) return tree.flatMap(nodesIn);
  if (!isJsonObject(tree) || !('op' in tree)) return [];
  const node = tree as unknown as ASTNode;
  return [node, ...nodesIn(node.args)];
}

const isLongInteger = (node: ASTNode): boolean =>
  node.op === 'value' &&
  /^(\d+|0x[\da-f]+)u?$/i.test(sourceOf(node)) &&
  Number(sourceOf(node).replace(/u$/i, '')) > Number.MAX_SAFE_INTEGER;

const makesInteger = (node: ASTNode): boolean =>
  node.op === 'call' && /^u?int\b/.test(sourceOf(node));

/**
 * Throws for a number that would not be compared as it is written. A long id reaches a condition as
 * text, which no integer equals, so it needs quotes, or `int()` on the other side.
 */
export function checkLongLiterals(tree: ASTNode): void {
  for (const node of nodesIn(tree)) {
    const isRounded =
      node.op === 'value' && typeof node.args === 'number' && isInexact(sourceOf(node));
    const compared = COMPARISONS.has(node.op) ? nodesIn(node.args) : [];
    const long = isRounded ? node : !compared.some(makesInteger) && compared.find(isLongInteger);
    if (long) throw new Error(`it holds ${tooManyDigits(sourceOf(long))}`);
  }
}
