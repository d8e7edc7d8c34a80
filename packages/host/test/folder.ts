import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** Host options for a scratch folder that holds a configuration. */
export function folderWith(settings, env = {}, name = 'tollgate.yaml') {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), 'tollgate-host-')));
  onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
  if (settings !== undefined) writeFileSync(join(cwd, name), settings);
  return { cwd, env, dataDir: 'data' };
}
