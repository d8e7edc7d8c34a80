// Installs the clients. It is the only step of the suite that has the network.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { INSTALLED, VERSIONS } from './versions.ts';

mkdirSync(INSTALLED, { recursive: true });
writeFileSync(join(INSTALLED, 'package.json'), JSON.stringify({ dependencies: VERSIONS }));
execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], {
  cwd: INSTALLED,
  stdio: 'inherit',
});
