// Checks each package's tarball with publint and attw.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkPackage, createPackageFromTarballData } from '@arethetypeswrong/core';
import { publint } from 'publint';
import { formatMessage } from 'publint/utils';
import { pack, publishedPackages } from './packages.ts';

/** The packages are ES modules only. */
const UNSUPPORTED_RESOLUTIONS = ['node10', 'node16-cjs'];

async function manifestFaults(tarball: Uint8Array<ArrayBuffer>): Promise<string[]> {
  const { messages, pkg } = await publint({
    pack: { tarball: tarball.buffer },
    level: 'warning',
  });
  return messages.map((message) => `publint: ${formatMessage(message, pkg) ?? message.code}`);
}

async function typeFaults(tarball: Uint8Array): Promise<string[]> {
  const analysis = await checkPackage(createPackageFromTarballData(tarball));
  if (!analysis.types) return ['attw: it has no declarations.'];
  return analysis.problems
    .filter(
      (problem) =>
        !('resolutionKind' in problem && UNSUPPORTED_RESOLUTIONS.includes(problem.resolutionKind)),
    )
    .map((problem) => `attw: ${JSON.stringify(problem)}`);
}

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-packages-'));
try {
  const packages = publishedPackages();
  for (const published of packages) {
    const tarball = new Uint8Array(readFileSync(pack(published, scratch)));
    const faults = await manifestFaults(tarball);
    if (published.declarations.length > 0) faults.push(...(await typeFaults(tarball)));
    for (const fault of faults) console.error(`${published.name} fails ${fault}`);
    if (faults.length > 0) process.exitCode = 1;
  }
  console.log(`Checked ${packages.length} packages.`);
} finally {
  rmSync(scratch, { recursive: true });
}
