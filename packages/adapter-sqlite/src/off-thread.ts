import { once } from 'node:events';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';

const LOCK_WAIT_MS = 5000;

/** A text, so that it needs no file of its own wherever this module is bundled. */
const PROGRAM = `
  const { parentPort, workerData } = require('node:worker_threads');
  const { driver, url, timeout, statements } = workerData;
  const { DatabaseSync } = require(driver);
  let connection;
  try {
    connection = new DatabaseSync(new URL(url), { timeout, readOnly: url.includes('?') });
    const valueOf = ([sql, ...values]) => Object.values(connection.prepare(sql).get(...values) ?? {})[0];
    parentPort.postMessage({ values: statements.map(valueOf) });
  } catch (error) {
    parentPort.postMessage({ error: { ...error, message: error.message } });
  } finally {
    connection?.close();
  }`;

/** `immutable` reads the file alone: it takes no lock, and neither reads nor makes a log. */
export type Access = 'write' | 'read' | 'immutable';
const QUERIES = { write: '', read: '?mode=ro', immutable: '?immutable=1' };

type Outcome = { readonly values: unknown[] } | { readonly error: object };

/**
 * Runs statements that read or write a whole file on a thread of their own, so that the event loop
 * stays free. Gives the first value of each.
 */
export async function offThread<Values extends unknown[] = unknown[]>(
  path: string,
  access: Access,
  statements: readonly (readonly [sql: string, ...values: (string | number)[]])[],
): Promise<Values> {
  const driver = createRequire(import.meta.url).resolve('@photostructure/sqlite');
  const url = pathToFileURL(path).href + QUERIES[access];
  const workerData = { driver, url, timeout: LOCK_WAIT_MS, statements };
  const worker = new Worker(PROGRAM, { eval: true, execArgv: [], workerData });
  let outcome: Outcome = { error: { message: 'its thread ended early' } };
  worker.once('message', (message: Outcome) => (outcome = message));
  // The driver really closes the file only when the thread ends.
  await once(worker, 'exit');
  return valuesOf(outcome) as Values;
}

function valuesOf(outcome: Outcome): unknown[] {
  if ('error' in outcome) throw Object.assign(new Error(), outcome.error);
  return outcome.values;
}
