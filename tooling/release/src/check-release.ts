// Rehearses a minor release in a copy of the checkout: versions, changelogs and a dry-run publish.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join, relative } from 'node:path';
import { promisify } from 'node:util';
import { copyCheckout } from './checkout.ts';
import { publishedPackages, ROOT } from './packages.ts';

const copy = mkdtempSync(join(tmpdir(), 'tollgate-release-'));
const packages = publishedPackages();
const folders = packages.map(({ folder }) => relative(ROOT, folder));

const read = (...path: string[]): string => readFileSync(join(copy, ...path), 'utf8');
const pnpm = (...args: string[]): Promise<{ stdout: string }> =>
  promisify(execFile)('pnpm', args, { cwd: copy });

function versionOf(folder: string): string {
  return (JSON.parse(read(folder, 'package.json')) as { version: string }).version;
}

/** The next minor version, or the next major one if a changeset asks for that. */
function nextVersion(): string {
  const [major = 0, minor = 0] = versionOf('packages/runtime').split('.').map(Number);
  const changesets = readdirSync(join(copy, '.changeset')).map((name) => read('.changeset', name));
  const isMajor = changesets.some((text) => /: ['"]?major['"]?$/m.test(text));
  return isMajor ? `${major + 1}.0.0` : `${major}.${minor + 1}.0`;
}

async function checkVersions(version: string): Promise<void> {
  // With this there is something to release even when no changeset is waiting.
  const changeset = "---\n'@tollgate/types': minor\n---\n\nA rehearsal.\n";
  writeFileSync(join(copy, '.changeset/rehearsal.md'), changeset);
  await pnpm('changeset', 'version');
  for (const folder of folders) {
    assert.equal(versionOf(folder), version, `${folder} is not at ${version}.`);
    const changelog = read(folder, 'CHANGELOG.md');
    assert.ok(changelog.includes(`\n## ${version}\n`), `${folder} has no changelog entry.`);
  }
}

/** The registry is an empty one on loopback, so that nothing can be published by mistake. */
async function checkPublishing(version: string): Promise<void> {
  const registry = createServer((_request, response) => response.writeHead(404).end('{}'));
  await once(registry.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${(registry.address() as AddressInfo).port}`;
  const flags = ['--dry-run', '--no-git-checks', '--json', '--registry', url];
  const { stdout } = await pnpm('--recursive', 'publish', ...flags);
  const published = JSON.parse(stdout) as { id: string }[];
  assert.deepEqual(
    published.map(({ id }) => id).sort(),
    packages.map(({ name }) => `${name}@${version}`).sort(),
  );
}

try {
  copyCheckout(copy);
  await pnpm('install', '--frozen-lockfile', '--offline');
  const version = nextVersion();
  await checkVersions(version);
  await checkPublishing(version);
  console.log(`Rehearsed the release of ${packages.length} packages as ${version}.`);
} finally {
  rmSync(copy, { recursive: true });
}
