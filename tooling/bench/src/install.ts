// What the runtime and a model adapter add to an empty project, beside the AI SDK.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pack, publishedPackages } from '@tollgate/release/packages';

const OURS = ['types', 'ports', 'toolset', 'media', 'runtime', 'adapter-models'];
const PEER = join(import.meta.dirname, '../overhead/peers/ai-sdk/package.json');

const scratch = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));

/** The sum of the sizes of the files that installing these packages gives. */
function installedMegabytes(name: string, packages: readonly string[]): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  execFileSync('npm', ['install', '--prefix', folder, '--no-audit', '--no-fund', ...packages]);
  const bytes = readdirSync(join(folder, 'node_modules'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size, 0);
  return (bytes / 1e6).toFixed(1);
}

try {
  const { dependencies } = JSON.parse(readFileSync(PEER, 'utf8')) as {
    dependencies: Record<string, string>;
  };
  const ours = publishedPackages()
    .filter(({ shortName }) => OURS.includes(shortName))
    .map((published) => pack(published, scratch));
  const theirs = Object.entries(dependencies).map(([name, version]) => `${name}@${version}`);
  console.log(`runtime and adapter-models: ${installedMegabytes('ours', ours)} MB`);
  console.log(`${theirs.join(', ')}: ${installedMegabytes('theirs', theirs)} MB`);
} finally {
  rmSync(scratch, { recursive: true });
}
