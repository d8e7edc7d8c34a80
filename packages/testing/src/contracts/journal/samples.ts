import assert from 'node:assert/strict';
import type { Charge, Commit, InboxRecord, Journal, JournalRecord } from '@tollgate/ports';
import { SessionId } from '@tollgate/types';

export const ONE = SessionId.parse('one');
export const OTHER = SessionId.parse('other');
export const EMPTY = { records: [], inbox: [] };

/** Text that a careless store would cut, trim, normalise, convert or run. */
export const AWKWARD_TEXTS = [
  '',
  '007',
  ' {"b": 1.0,  "a": 1e3, "a": 2} \r\n',
  JSON.stringify('a NUL \0 and half a pair \ud83d'),
  '\ufeff😀 𠮷 é e\u0301 \u2028 \uffff',
  "'); DROP TABLE events; -- $1 ? % \\",
  'é😀'.repeat(500_000),
];

export function record(sequence: number, body = `record ${sequence}`): JournalRecord {
  return { sequence, body, hash: `hash ${sequence}` };
}

export function entry(sequence: number, body = `entry ${sequence}`): InboxRecord {
  return { sequence, body, seal: { keyId: 'sender', signature: `signature ${sequence}` } };
}

export const callKey = (number: number): string => number.toString(16).padStart(64, '0');

/** A charge by the first attempt under this key, to a total whose maximum is 10. */
export function charge(key: string, amount: bigint, terms: Partial<Charge> = {}): Charge {
  const total = { totalId: callKey(1), tenant: 'acme', rule: 'refunds', max: 10n, since: 0 };
  const holder = { idempotencyKey: key, attemptId: 'first' };
  return { kind: 'charge', ...total, ...holder, amount, at: 1000, ...terms };
}

/** A commit of the sample records with these sequences. */
export function commit(sequences: readonly number[], terms: Partial<Commit> = {}): Commit {
  const records = sequences.map((sequence) => record(sequence));
  return { records, status: 'active', time: 1000, inboxRead: 0, ...terms };
}

/** Gives a new session one record, and leaves it unclaimed. */
export async function seed(
  journal: Journal,
  sessionId: SessionId,
  terms: Partial<Commit> = {},
): Promise<void> {
  const claim = await journal.claim(sessionId);
  assert.equal(await claim.append(commit([1], { release: true, ...terms })), true);
}
