import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client, Connection } from '@temporalio/client';
import getPort from 'get-port';
import { Program } from './program.ts';
import { startService } from './service.ts';
import type { Service } from './service.ts';

async function probe(address: string): Promise<void> {
  const connection = await Connection.connect({ address, connectTimeout: '500ms' });
  await new Client({ connection }).workflow.count().finally(() => connection.close());
}

/** Starts the development server of the `temporal` on the PATH, with its state in a file. */
export async function startTemporal(): Promise<Service> {
  const folder = await mkdtemp(join(tmpdir(), 'tollgate-temporal-'));
  const port = await getPort({ host: '127.0.0.1' });
  const address = `127.0.0.1:${port}`;
  const args = [
    ...['server', 'start-dev', '--headless', '--ip', '127.0.0.1', '--port', String(port)],
    ...['--db-filename', join(folder, 'temporal.db')],
    ...['--sqlite-pragma', 'journal_mode=WAL', '--sqlite-pragma', 'synchronous=NORMAL'],
  ];
  return startService({
    address,
    folder,
    crashSignal: 'SIGKILL',
    launch: () => new Program('temporal', args),
    probe: () => probe(address),
  });
}
