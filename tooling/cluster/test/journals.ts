import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { postgresJournal } from '@tollgate/adapter-postgres';
import { ed25519Signer } from '@tollgate/ports';
import pg from 'pg';
import { inject, onTestFinished } from 'vitest';

export const url = inject('postgres');

export const newKey = () =>
  generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
export const key = newKey();
export const signer = ed25519Signer(key);

export const newName = () => `test_${randomUUID().replaceAll('-', '')}`;

/** Each call is like another process, with its own connections and claims. */
export async function open(schema = newName(), options = {}) {
  const journal = await postgresJournal({ url, signer, schema, ...options });
  onTestFinished(() => journal.close());
  return journal;
}

/** A connection of the test's own. */
export async function connect(to = url) {
  const client = new pg.Client(to).on('error', () => undefined);
  await client.connect();
  onTestFinished(() => client.end());
  return client;
}

export const record = (sequence, body = 'record') => ({ sequence, body, hash: 'hash' });
export const callKey = (number) => number.toString(16).padStart(64, '0');
export const entry = (sequence) => ({
  sequence,
  body: 'entry',
  seal: { keyId: 'key', signature: 'signature' },
});
export const commit = (sequence, terms = {}) => ({
  records: [record(sequence)],
  status: 'active',
  time: 1,
  inboxRead: 0,
  ...terms,
});
export const charge = (idempotencyKey, terms = {}) => ({
  kind: 'charge',
  idempotencyKey,
  attemptId: 'first',
  totalId: callKey(1),
  tenant: 'acme',
  rule: 'refunds',
  amount: 1n,
  max: 10n,
  at: 1,
  since: 0,
  ...terms,
});
