import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import { driverPath } from './driver.ts';
import { MAX_LOCK_WAIT_MS } from './failures.ts';

/** A text, so that it needs no file of its own wherever this module is bundled. */
const PROGRAM = `
  const { parentPort, workerData: { driver, url, options } } = require('node:worker_threads');
  const { DatabaseSync } = require(driver);
  let connection;
  parentPort.on('message', ([sql, ...values]) => {
    if (sql === undefined) {
      connection?.close();
      return parentPort.close();
    }
    try {
      connection ??= new DatabaseSync(new URL(url), options);
      const [value] = Object.values(connection.prepare(sql).get(...values) ?? {});
      parentPort.postMessage({ value });
    } catch (error) {
      parentPort.postMessage({ error: { ...error, message: error.message } });
    }
  });`;

/** `immutable` reads the file alone: it takes no lock, and neither reads nor makes a log. */
export type Access = 'write' | 'read' | 'immutable';
const QUERIES = { write: '', read: '?mode=ro', immutable: '?immutable=1' };

/** Runs a statement, and gives its first value. Await each before the next. */
export type Ask = <Value>(sql: string, ...values: (string | number)[]) => Promise<Value>;

/** Lends a connection on a thread of its own, for work on a whole file that would hold up the event loop. */
export async function offThread<Result>(
  path: string,
  access: Access,
  use: (ask: Ask) => Promise<Result>,
): Promise<Result> {
  const workerData = {
    driver: driverPath(),
    url: pathToFileURL(path).href + QUERIES[access],
    options: { timeout: MAX_LOCK_WAIT_MS, readOnly: access !== 'write' },
  };
  const worker = new Worker(PROGRAM, { eval: true, execArgv: [], workerData });
  const ended = new Promise((resolve) => worker.once('exit', resolve));
  async function ask<Value>(...statement: Parameters<Ask>): Promise<Value> {
    worker.postMessage(statement);
    const [{ value, error }] = (await once(worker, 'message')) as [
      { value: Value; error?: object },
    ];
    if (error) throw Object.assign(new Error(), error);
    return value;
  }
  try {
    return await use(ask);
  } finally {
    worker.postMessage([]);
    await ended;
  }
}
