import { createHash } from 'node:crypto';
import { Client, Connection } from '@temporalio/client';
import { temporalEngine } from '@tollgate/adapter-temporal';
import { TollgateError, verifyProof } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, inject, onTestFinished, test } from 'vitest';
import { query } from '../../src/index.ts';
import { newName, open, signer, url } from '../journals.ts';
import { refundOf, shopOn } from './shop.ts';

const MARKER = 'zq7marker4xk';
const SESSION = `chat-${MARKER}`;
const digestOf = (text) => createHash('sha256').update(text).digest('hex').slice(0, 12);
/** The marker as text and as `bytea`, and the hashes by which a guess of it could be confirmed. */
const TRACES = new RegExp(
  [MARKER, Buffer.from(MARKER).toString('hex'), digestOf(MARKER), digestOf(SESSION)].join('|'),
);

async function tablesWithTraces(schema) {
  const all = 'SELECT tablename FROM pg_tables WHERE schemaname = $1 ORDER BY 1';
  const found = [];
  for (const { tablename } of await query(url, all, [schema])) {
    const rows = await query(url, `SELECT whole::text FROM ${schema}.${tablename} AS whole`);
    if (rows.some(({ whole }) => TRACES.test(whole))) found.push(tablename);
  }
  return found;
}

/** Every text and every run of bytes in a message of Temporal's. */
function textsIn(value) {
  if (value instanceof Uint8Array) return [Buffer.from(value).toString()];
  if (typeof value !== 'object' || value === null) return [String(value)];
  return Object.values(value).flatMap(textsIn);
}

/** The listing, the description and the whole history of each of a queue's workflows. */
async function allInTemporal(client, taskQueue) {
  const seen = [];
  for await (const listed of client.workflow.list({ query: `TaskQueue = '${taskQueue}'` })) {
    const workflow = client.workflow.getHandle(listed.workflowId, listed.runId);
    seen.push(listed.raw, (await workflow.describe()).raw, await workflow.fetchHistory());
  }
  return textsIn(seen).join('\n');
}

test('what is erased is in no row, and Temporal never had it', async () => {
  const [address, name] = [inject('temporal'), newName()];
  const model = scriptedModel(({ messages }) => {
    const [{ text }] = messages;
    return messages.length > 1
      ? `Done: ${text}`
      : { calls: [{ name: 'refund', args: { order: text } }] };
  });
  const journal = await open(name);
  const runtime = shopOn(journal, { model });
  await (await runtime.subscribe({ deliver() {} })).close();
  const errors = [];
  const engine = temporalEngine({ address, taskQueue: name, onError: (_, id) => errors.push(id) });
  const connection = Connection.lazy({ address });
  const client = new Client({ connection });
  onTestFinished(async () => {
    await client.schedule.getHandle(`${name}/sweep`).delete();
    await Promise.all([engine.close(), connection.close()]);
    await runtime.close();
  });
  await engine.work({
    due: () => runtime.due(),
    async advance(sessionId) {
      // Errors name their session.
      if (sessionId === SESSION && errors.length === 0)
        throw new TollgateError('tool_unavailable', `${sessionId} lacks a tool.`);
      return runtime.advance(sessionId);
    },
  });

  const attributes = { customer: MARKER };
  await runtime.submit({ sessionId: SESSION, text: `order ${MARKER}`, attributes });
  await engine.wake(SESSION);
  await expect.poll(() => allInTemporal(client, name)).toContain('tool_unavailable');
  await runtime.submit({ sessionId: 'other', text: 'order 8', attributes: { customer: 'other' } });
  await engine.wake('other');
  await expect.poll(() => runtime.count('sessions', { status: 'idle' })).toBe(2);
  const { sessionId, callId } = await runtime.call(refundOf(MARKER, { attributes }));
  await journal.blobs.put(SESSION, MARKER, Buffer.from(MARKER));
  const [proof, checkpoint] = [await runtime.prove(sessionId, callId), await runtime.checkpoint()];
  await runtime.call(refundOf(`not yet logged ${MARKER}`, { sessionId }));
  expect(await tablesWithTraces(name)).toEqual(
    expect.arrayContaining([
      'blobs',
      'charges',
      'events',
      'index_entries',
      'log_leaves',
      'outbox',
      'outbox_sessions',
      'sessions',
    ]),
  );

  expect(await runtime.erase({ attributes })).toEqual({
    sessionIds: [SESSION, sessionId],
    kept: [],
  });
  expect(await tablesWithTraces(name)).toEqual([]);
  const inTemporal = await allInTemporal(client, name);
  expect(inTemporal).toContain(`${name}/run/`);
  expect(inTemporal).not.toMatch(TRACES);

  expect(await runtime.sessions()).toMatchObject([{ sessionId: 'other' }]);
  expect(await runtime.verifyAll({ checkpoint })).toMatchObject({ ok: true, erased: 2 });
  const publicKeys = await signer.publicKeys();
  expect(await verifyProof(proof, { publicKeys })).toMatchObject({ ok: true });
});
