import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from '@photostructure/sqlite';
import { SessionId } from '@tollgate/types';
import { onTestFinished } from 'vitest';
import { sqliteJournal } from '../src/index.ts';

export const ONE = SessionId.parse('one');
export const KEY = 'a'.repeat(64);

/** The path of a journal in a folder that lasts for one test. */
export function newPath() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'tollgate-sqlite-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'journal.db');
}

export function open(path = newPath(), options = {}) {
  const journal = sqliteJournal(path, options);
  onTestFinished(() => journal.close());
  return journal;
}

/** A connection of another program to the same file. */
export function connect(path) {
  const connection = new DatabaseSync(path, { timeout: 5000 });
  onTestFinished(() => void (connection.isOpen && connection.close()));
  return connection;
}

export function commit(sequence, body = `record ${sequence}`) {
  return { records: [{ sequence, body, hash: 'hash' }], status: 'active', time: 1, inboxRead: 0 };
}

export function charge(idempotencyKey, terms = {}) {
  return {
    kind: 'charge',
    idempotencyKey,
    attemptId: 'first',
    totalId: KEY,
    tenant: 'acme',
    rule: 'refunds',
    amount: 1n,
    max: 10n,
    at: 1,
    since: 0,
    ...terms,
  };
}

export function entry(sequence, body = `entry ${sequence}`) {
  return { sequence, body, seal: { keyId: 'key', signature: 'signature' } };
}

export function thrownBy(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('Nothing was thrown');
}
