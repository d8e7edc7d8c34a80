import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Installs a driver's packages on first use. They are no part of the workspace or its lockfile. */
export function installFor({ file }) {
  const cwd = join(import.meta.dirname, 'peers', dirname(file));
  if (!existsSync(join(cwd, 'package.json')) || existsSync(join(cwd, 'node_modules'))) return;
  console.error(`Installing ${dirname(file)}…`);
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--no-package-lock'], {
    cwd,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}
