import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { basename } from 'node:path';
import { ROOT } from './packages.ts';

const NOT_COPIED = ['.git', '.next', '.turbo', 'node_modules'];
const IDENTITY = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];

/** Copies the checkout, with its build and its uncommitted changes, into a new git repository. */
export function copyCheckout(destination: string): void {
  const filter = (path: string): boolean => !NOT_COPIED.includes(basename(path));
  cpSync(ROOT, destination, { recursive: true, filter });
  for (const args of [['init'], ['add', '--all'], ['commit', '--message', 'All']])
    execFileSync('git', [...IDENTITY, ...args], { cwd: destination, stdio: 'pipe' });
}
