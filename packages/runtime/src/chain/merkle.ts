// The Merkle tree of RFC 6962, section 2.1.
import { hash } from 'node:crypto';

/** The leaves from `start` up to but not including `end`. */
export type Range = readonly [start: number, end: number];

/** The roots of a tree's full subtrees, the largest first: all that is needed to make it grow. */
export type Edge = readonly Buffer[];

const HASH_BYTES = 32;
const NODE_PREFIX = Buffer.of(1);

export const leafHash = (body: string): Buffer => hash('sha256', `\0${body}`, 'buffer');

const nodeHash = (left: Buffer, right: Buffer): Buffer =>
  hash('sha256', Buffer.concat([NODE_PREFIX, left, right]), 'buffer');

export function rootOf(edge: Edge): Buffer {
  if (edge.length === 0) return hash('sha256', '', 'buffer');
  return edge.reduceRight((right, left) => nodeHash(left, right));
}

/** The edge of a tree of `size` leaves once it has these too. `onNode` hears of each new subtree. */
export function grown(
  edge: Edge,
  size: number,
  leaves: readonly Buffer[],
  onNode?: (level: number, index: number, root: Buffer) => void,
): Edge {
  const roots = [...edge];
  for (const [offset, leaf] of leaves.entries()) {
    let root = leaf;
    for (let level = 1, index = size + offset; index % 2 === 1; level++) {
      root = nodeHash(roots.pop() ?? Buffer.alloc(0), root);
      index = (index - 1) / 2;
      onNode?.(level, index, root);
    }
    roots.push(root);
  }
  return roots;
}

/** The largest power of two that is at most `count`. Sizes can pass 32 bits, so nothing is shifted. */
function powerWithin(count: number): number {
  let power = 1;
  while (power * 2 <= count) power *= 2;
  return power;
}

/** The full subtrees that make up a range of a proof, or a whole tree. */
export function fullSubtrees([start, end]: Range): Range[] {
  if (start >= end) return [];
  const middle = start + powerWithin(end - start);
  return [[start, middle], ...fullSubtrees([middle, end])];
}

/** Goes down from the root toward a leaf until `isThere`, and gives the ranges passed by, the last first. */
function descend(
  index: number,
  size: number,
  isThere: (range: Range) => boolean,
): { readonly reached: Range; readonly siblings: Range[] } {
  const siblings: Range[] = [];
  let [start, end] = [0, size];
  while (!isThere([start, end])) {
    const middle = start + powerWithin(end - start - 1);
    siblings.unshift(index < middle ? [middle, end] : [start, middle]);
    [start, end] = index < middle ? [start, middle] : [middle, end];
  }
  return { reached: [start, end], siblings };
}

/** The ranges whose roots prove that a tree of `size` leaves holds the one at `index`. */
export const inclusionRanges = (index: number, size: number): Range[] =>
  descend(index, size, ([start, end]) => end - start === 1).siblings;

/** Those that prove that it begins with the tree of its `earlier` leaves. */
export function growthRanges(earlier: number, size: number): Range[] {
  if (earlier === 0) return [];
  const { reached, siblings } = descend(earlier - 1, size, ([, end]) => end === earlier);
  return reached[0] === 0 ? siblings : [reached, ...siblings];
}

/** A tree, as a checkpoint states it. */
export interface Tree {
  readonly size: number;
  readonly root: Buffer;
}

const isCount = (value: number): boolean => Number.isSafeInteger(value) && value >= 0;

const fits = (path: readonly Buffer[], ranges: readonly Range[]): boolean =>
  path.length === ranges.length && path.every(({ length }) => length === HASH_BYTES);

/** Whether a path leads from this leaf, at this place, to the tree's root. */
export function provesInclusion(
  { size, root }: Tree,
  index: number,
  leaf: Buffer,
  path: readonly Buffer[],
): boolean {
  if (!isCount(index) || !isCount(size) || index >= size || leaf.length !== HASH_BYTES)
    return false;
  const ranges = inclusionRanges(index, size);
  if (!fits(path, ranges)) return false;
  const isLeft = (step: number): boolean => (ranges[step]?.[0] ?? 0) < index;
  return path
    .reduce(
      (own, other, step) => (isLeft(step) ? nodeHash(other, own) : nodeHash(own, other)),
      leaf,
    )
    .equals(root);
}

/** Whether a path shows that one tree begins with all of another's leaves. That one must have some. */
export function provesGrowth(earlier: Tree, later: Tree, path: readonly Buffer[]): boolean {
  if (!isCount(earlier.size) || !isCount(later.size)) return false;
  if (earlier.size === 0 || earlier.size > later.size) return false;
  const ranges = growthRanges(earlier.size, later.size);
  if (!fits(path, ranges)) return false;
  let [before, after] = [earlier.root, earlier.root];
  for (const [step, other] of path.entries()) {
    const end = ranges[step]?.[1] ?? 0;
    if (end === earlier.size) [before, after] = [other, other];
    else if (end > earlier.size) after = nodeHash(after, other);
    else [before, after] = [nodeHash(other, before), nodeHash(other, after)];
  }
  return before.equals(earlier.root) && after.equals(later.root);
}
