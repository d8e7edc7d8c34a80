import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { PortFailure } from '@tollgate/runtime';
import { onTestFinished } from 'vitest';
import { refundAgent } from '../runs/fixtures.ts';

export const by = { by: 'lead' };

/** The refund agent on a SQLite file, with a clock that moves on at each reading. */
export function office(script = [], options = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-office-'));
  const path = join(folder, 'journal.db');
  const clock = { time: 1_800_000_000_000 };
  const ledger = [];
  const opened = [];
  /** Another process on the same file. */
  function open({ signer, wrap = (journal) => journal, steps = script, ...more } = {}) {
    const journal = wrap(sqliteJournal(path, { signer: signer ?? options.signer }));
    const terms = { journal, ledger, now: () => clock.time++, ...options.runtime, ...more };
    opened.push(refundAgent(steps, terms).runtime);
    return Object.assign(opened.at(-1), { journal });
  }
  const runtime = open();
  const database = new DatabaseSync(path, { timeout: 5000 });
  onTestFinished(async () => {
    await Promise.all(opened.map((one) => one.close()));
    database.close();
    rmSync(folder, { recursive: true });
  });

  const sql = (text, ...values) => database.prepare(text).all(...values);
  let orders = 0;
  const refund = (sessionId, amount = 20, more = {}, through = runtime) =>
    through.call({ tool: 'refund', args: { order: `o${++orders}`, amount }, sessionId, ...more });
  return { runtime, open, sql, refund, clock, ledger };
}

export const leavesOf = async ({ journal }) =>
  (await journal.log.leaves(0, 1e6)).map(({ body }) => JSON.parse(body));

/** The whole index as it is stored, but for the order of terms. */
export const dumpOf = (sql) =>
  sql('SELECT id >> 21 AS time, session_id, key, terms, body FROM index_entries ORDER BY 2, 3').map(
    (row) => ({ ...row, terms: row.terms.split(' ').sort() }),
  );

export const idsOf = (sessions) => sessions.map(({ sessionId }) => sessionId);

/** What a provider that is down throws, after which a turn can be resumed. */
export const outage = () =>
  new PortFailure({
    kind: 'unavailable',
    code: 'down',
    message: 'Down.',
    commit: 'not_committed',
    retryable: true,
  });
