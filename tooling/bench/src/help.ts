// How long `tollgate --help` takes, beside a Node that does nothing.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { median } from './workload.ts';

const SAMPLES = 31;
const CLI = join(import.meta.dirname, '../../../apps/cli/dist/bin.js');

function wallMs(args: readonly string[]): number {
  const startedAt = performance.now();
  execFileSync(process.execPath, args);
  return performance.now() - startedAt;
}

const pairs = Array.from({ length: SAMPLES }, () => ({
  bare: wallMs(['-e', '0']),
  help: wallMs([CLI, '--help']),
}));
const bareMs = median(pairs.map(({ bare }) => bare));
const helpMs = median(pairs.map(({ help }) => help));
console.log(`node -e 0: ${bareMs.toFixed(0)} ms. tollgate --help: ${helpMs.toFixed(0)} ms.`);
console.log(`That is ${(helpMs / bareMs).toFixed(2)} times; the target is 2 or less.`);
