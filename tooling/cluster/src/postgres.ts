import { execFile } from 'node:child_process';
import { chown, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import getPort from 'get-port';
import pg from 'pg';
import { Program } from './program.ts';
import { startService } from './service.ts';
import type { Service } from './service.ts';

const NOBODY = 65534;

/** Runs one statement on a connection of its own, and gives its rows. */
export async function query<Row extends object>(
  url: string,
  text: string,
  values?: unknown[],
): Promise<Row[]> {
  const client = new pg.Client(url).on('error', () => undefined);
  try {
    await client.connect();
    return (await client.query<Row>(text, values)).rows;
  } finally {
    await client.end();
  }
}

/** Starts the `postgres` on the PATH with an empty database. Its address is a superuser's URL. */
export async function startPostgres(): Promise<Service> {
  const folder = await mkdtemp(join(tmpdir(), 'tollgate-postgres-'));
  // Postgres refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) await chown(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder };
  const layout = ['--username=tollgate', '--auth=trust', '--encoding=UTF8', '--no-locale'];
  try {
    await promisify(execFile)('initdb', ['-D', folder, '--no-sync', ...layout], options);
  } catch (cause) {
    await rm(folder, { recursive: true });
    throw new Error("initdb failed. Are PostgreSQL's server programs on the PATH?", { cause });
  }

  const port = await getPort({ host: '127.0.0.1' });
  const address = `postgres://tollgate@127.0.0.1:${port}/postgres`;
  const args = ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', ''];
  return startService({
    address,
    folder,
    crashSignal: 'SIGQUIT',
    launch: () => new Program('postgres', args, options),
    probe: () => query(address, 'SELECT'),
  });
}
