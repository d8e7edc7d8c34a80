import { execFile } from 'node:child_process';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '@tollgate/release/packages';

const run = promisify(execFile);

/** Turbo keys it by each package's sources, so only a checkout's first run pays for a build. */
const BUILD_CACHE = join(ROOT, 'node_modules/.cache/tollgate-releases');

/** Writes the files of a commit into a new folder. */
export async function checkOut(commit: string, folder: string, repository = ROOT): Promise<void> {
  const git = (...args: string[]): Promise<unknown> => run('git', args, { cwd: repository });
  await git('cat-file', '-e', `${commit}^{commit}`).catch((cause: unknown) => {
    throw new Error(
      `The released commit ${commit} is not in the git history of ${repository}. ` +
        'If this is a shallow clone, run `git fetch --unshallow`.',
      { cause },
    );
  });
  await mkdir(folder, { recursive: true });
  await git('archive', '--output', `${folder}.tar`, commit);
  await run('tar', ['-xf', `${folder}.tar`, '-C', folder]);
}

/** Installs a checkout from its own lockfile, and builds it, with the pnpm that it names. */
export async function build(folder: string): Promise<void> {
  // Those of the scripts that run this would tie the build to today's checkout.
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(?!config_(registry|cache))|pnpm_|node_(path|env)$|turbo_|init_cwd)/i.test(name),
  );
  const env = { ...Object.fromEntries(inherited), TURBO_TELEMETRY_DISABLED: '1' };
  const options = { cwd: folder, env };
  const { stdout } = await run('npm', ['pkg', 'get', 'packageManager'], options);
  const pnpm = (...args: string[]): Promise<unknown> =>
    run('npx', ['--yes', JSON.parse(stdout) as string, ...args], options);
  await pnpm('install', '--frozen-lockfile', '--prefer-offline');
  await pnpm('build', '--output-logs', 'errors-only', '--cache-dir', BUILD_CACHE);
}
