import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Checks that the run is on the Node that was asked for, and lends it a folder for `compile`. */
export default function setUp({ provide }) {
  const wanted = process.env.TOLLGATE_TEST_NODE;
  if (wanted && !process.version.startsWith(`v${wanted}.`))
    throw new Error(`TOLLGATE_TEST_NODE asks for Node ${wanted}, but this is ${process.version}.`);

  const folder = mkdtempSync(join(tmpdir(), 'tollgate-programs-'));
  provide('programsFolder', folder);
  return () => rmSync(folder, { recursive: true });
}
