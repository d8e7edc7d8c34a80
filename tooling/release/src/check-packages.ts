// Checks each package's tarball with publint and attw.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pack, publishedPackages } from './packages.ts';

function check(name: string, program: string, args: readonly string[]): void {
  const path = join(import.meta.dirname, '../node_modules/.bin', program);
  const { status, stdout, stderr } = spawnSync(path, args, { encoding: 'utf8' });
  if (status === 0) return;
  console.error(`${name} fails ${program}:\n${stdout}${stderr}`);
  process.exitCode = 1;
}

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-packages-'));
try {
  const packages = publishedPackages();
  for (const published of packages) {
    const { name, declarations } = published;
    const tarball = pack(published, scratch);
    check(name, 'publint', ['run', tarball, '--strict']);
    if (declarations.length > 0) check(name, 'attw', [tarball, '--profile', 'esm-only']);
  }
  console.log(`Checked ${packages.length} packages.`);
} finally {
  rmSync(scratch, { recursive: true });
}
