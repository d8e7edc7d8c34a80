// npm runs this in its own clone when it installs the repository from a git URL. It builds the
// command, and lays it out under cli/ with its dependencies, which is all that npm then packs.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';

// pnpm runs it too, on each install in a checkout, where there is nothing to prepare. npm runs it
// twice, to install and to pack.
if (process.env.npm_config_user_agent?.startsWith('npm/') && !existsSync('cli')) {
  const { packageManager } = JSON.parse(readFileSync('package.json', 'utf8'));
  // These describe the install that the user asked for, such as a global one, and not this build.
  const ofOuterInstall = /^npm_config_(global|location|prefix|omit|user_agent|local_prefix)$/i;
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !ofOuterInstall.test(name)),
  );
  const pnpm = (...args) =>
    execFileSync('npx', ['--yes', packageManager, ...args], { env, stdio: 'inherit' });

  rmSync('node_modules', { recursive: true, force: true });
  // Only what the command is built from: the examples alone would bring all of Next.js.
  pnpm('install', '--frozen-lockfile', '--filter', 'tollgate', '--filter', '@tollgate/cli...');
  pnpm('--config.verify-deps-before-run=false', 'run', 'build', '--filter', '@tollgate/cli');
  // npm packs no symbolic links, and stalls on hard ones, so the dependencies are flat copies.
  const layout = ['--config.node-linker=hoisted', '--config.package-import-method=copy'];
  pnpm('--filter', '@tollgate/cli', 'deploy', '--prod', ...layout, 'cli');
}
