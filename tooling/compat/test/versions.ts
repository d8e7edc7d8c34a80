import { execFile } from 'node:child_process';
import { generateKeyPairSync, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { Program, query } from '@tollgate/cluster';
import { readManual } from '@tollgate/release/manual';
import { build } from 'esbuild';
import { inject, onTestFinished } from 'vitest';

/** A version is a built checkout, and a project that has its packages. */
export const today = inject('today');
export const releases = inject('releases').map((release) => {
  const manual = readManual(release.root);
  return { ...release, manual, blocks: manual.flatMap(({ blocks }) => blocks) };
});

export const commandOf = ({ root }) => join(root, 'apps/cli/dist/bin.js');

/** The MCP server that the manual starts through `npx`. Every version gets the same one. */
const FILES_SERVER = join(
  today.root,
  'packages/adapter-mcp/node_modules/@modelcontextprotocol/server-filesystem/dist/index.js',
);

export function writeFiles(folder, files, options?) {
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(dirname(join(folder, path)), { recursive: true });
    fs.writeFileSync(join(folder, path), text, options);
  }
}

/** A user of a version: a folder in its project, and an environment with its `tollgate`. */
export function newUser(version, { files = {}, env = {} } = {}) {
  const home = fs.mkdtempSync(join(version.project, 'user-'));
  const cwd = join(home, 'work');
  fs.mkdirSync(cwd);
  writeFiles(cwd, files);
  const programs = {
    tollgate: `#!/bin/sh\nexec "${process.execPath}" "${commandOf(version)}" "$@"\n`,
    // It stands in for `npx -y PACKAGE`, so nothing is downloaded.
    npx: `#!/bin/sh\nshift 2\nexec "${process.execPath}" "${FILES_SERVER}" "$@"\n`,
  };
  writeFiles(join(home, 'bin'), programs, { mode: 0o755 });
  const PATH = `${join(home, 'bin')}:${process.env.PATH}`;
  const NODE_COMPILE_CACHE = join(version.project, 'compiled');
  return { cwd, env: { PATH, HOME: home, NODE_COMPILE_CACHE, ...env } };
}

/** Runs a program to its end, with nothing on its standard input. */
export function run(user, program, args) {
  return new Promise((resolve) => {
    const child = execFile(program, args, user, (error, stdout, stderr) =>
      resolve({ exitCode: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
    );
    child.stdin.end();
    onTestFinished(() => child.kill('SIGKILL'));
  });
}

export const tollgate = (version, user, ...args) =>
  run(user, process.execPath, [commandOf(version), ...args]);

/** Starts a command that serves, and waits for its address. */
export async function serve(user, program, args) {
  const server = new Program(program, args, user);
  onTestFinished(() => server.stop());
  const [, url] = await server.says(/is listening at (http:\S+)\n/);
  return { url, program: server };
}

/** Starts a version's `tollgate serve`, and gives its address and the headers that sign in. */
export async function startServer(version, user) {
  const server = await serve(user, process.execPath, [commandOf(version), 'serve', '--port', '0']);
  const [, token] = await server.program.says(/#token=(\S+)\n/);
  return { ...server, headers: { authorization: `Bearer ${token}` } };
}

/** Compiles a program into a folder, where it finds that folder's packages. */
export async function compileInto(folder, program) {
  const outfile = join(folder, `${randomUUID()}.mjs`);
  await build({
    entryPoints: [program],
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
  });
  return outfile;
}

export const newSigningKey = () =>
  generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });

/** The address of an empty Postgres database. */
export async function newDatabase() {
  const name = `compat_${randomUUID().replaceAll('-', '')}`;
  await query(inject('postgres'), `CREATE DATABASE ${name}`);
  return new URL(`/${name}`, inject('postgres')).href;
}
