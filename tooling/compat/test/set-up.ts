import { mkdtempSync, realpathSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPostgres } from '@tollgate/cluster';
import { linkPackages } from '@tollgate/release/manual';
import { ROOT } from '@tollgate/release/packages';
import { build, checkOut } from '../src/build.ts';
import { RELEASES } from '../src/releases.ts';

/** Builds the releases, gives each version a project that has its packages, and starts Postgres. */
export default async function setUp({ provide }) {
  const postgres = await startPostgres();
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'tollgate-compat-')));
  const tearDown = () => Promise.all([rm(scratch, { recursive: true }), postgres.remove()]);

  function version(name, root) {
    const project = join(scratch, name, 'project');
    linkPackages(project, root);
    return { name, root, project };
  }

  try {
    const releases = [];
    for (const commit of RELEASES) {
      const name = commit.slice(0, 7);
      const root = join(scratch, name, 'checkout');
      await checkOut(commit, root);
      await build(root);
      releases.push(version(name, root));
    }
    provide('releases', releases);
    provide('today', version('today', ROOT));
    provide('postgres', postgres.address);
  } catch (error) {
    await tearDown();
    throw error;
  }
  return tearDown;
}
