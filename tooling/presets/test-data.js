import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const repositoryRoot = resolve(import.meta.dirname, '../..');

/** A path inside the outside test data. A relative TOLLGATE_TEST_DATA starts at the repository. */
export function testData(...segments) {
  const folder = process.env.TOLLGATE_TEST_DATA;
  if (!folder) {
    throw new Error('Set TOLLGATE_TEST_DATA to the folder that holds the conformance data.');
  }
  const path = resolve(repositoryRoot, folder, ...segments);
  if (!existsSync(path)) throw new Error(`${path} is missing: check TOLLGATE_TEST_DATA.`);
  return path;
}
