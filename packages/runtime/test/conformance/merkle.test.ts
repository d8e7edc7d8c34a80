import { readFileSync } from 'node:fs';
import { testData } from '@tollgate/presets/test-data';
import { expect, test } from 'vitest';
import { provesGrowth, provesInclusion } from '../../src/chain/merkle.ts';

const bytes = (base64) => Buffer.from(base64 ?? '', 'base64');
const tree = (size, root) => ({ size, root: bytes(root) });

const JUDGES = {
  inclusion: ({ treeSize, root, leafIdx, leafHash, proof }) =>
    provesInclusion(tree(treeSize, root), leafIdx, bytes(leafHash), (proof ?? []).map(bytes)),
  consistency: ({ size1, root1, size2, root2, proof }) =>
    provesGrowth(tree(size1, root1), tree(size2, root2), (proof ?? []).map(bytes)),
};

test.each(Object.entries(JUDGES))('all 98 %s proofs are judged rightly', (kind, accepts) => {
  const lines = readFileSync(testData('merkle', `${kind}.jsonl`), 'utf8')
    .trim()
    .split('\n');
  const cases = lines.map((line) => JSON.parse(line));
  expect(cases).toHaveLength(98);
  expect(cases.filter((one) => accepts(one) === one.wantErr)).toEqual([]);
});
