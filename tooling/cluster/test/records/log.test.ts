import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ed25519Signer } from '@tollgate/ports';
import { HOLD_NOTICE_MS } from '@tollgate/ports/internal';
import { compile } from '@tollgate/presets/programs';
import { verifyProof } from '@tollgate/runtime';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Program, query } from '../../src/index.ts';
import { key, newKey, newName, open, signer, url } from '../journals.ts';
import { format1Schema } from '../postgres/format-1.ts';
import { LOCK_WAITS, pauseWrites } from '../postgres/locks.ts';
import { refundOf, shopOn } from './shop.ts';

const WORKER = await compile(new URL('worker-child.ts', import.meta.url));

const numbered = (name, length) => Array.from({ length }, (_, index) => `${name}-${index}`);
const refundEach = (runtime, orders) =>
  Promise.all(orders.map((order) => runtime.call(refundOf(order, { sessionId: order }))));

async function openShop(schema, { onRefund, ...options } = {}) {
  const runtime = shopOn(await open(schema, options), { onRefund });
  onTestFinished(() => runtime.close());
  return runtime;
}

async function loggedCalls(schema) {
  const calls = `SELECT call_id FROM ${schema}.log_leaves WHERE body::json->>'type' = 'call'`;
  return (await query(url, calls)).map(({ call_id }) => call_id).sort();
}

const entriesIn = (schema) =>
  query(
    url,
    `SELECT session_id, key, time, body, ARRAY(SELECT unnest(terms) ORDER BY 1) AS terms
     FROM ${schema}.index_entries ORDER BY 1, 2`,
  );

test('workers that call and catch up at once, one of them killed, log each call once', async () => {
  const schema = newName();
  const runtime = await openShop(schema);
  const [victim, ...others] = [1000, 15, 15].map((rounds, index) => {
    const terms = { url, schema, key, name: `worker-${index}`, rounds };
    const worker = new Program(process.execPath, [WORKER, JSON.stringify(terms)]);
    onTestFinished(() => worker.stop());
    return worker;
  });
  await Promise.all([victim, ...others].map((worker) => worker.says(/(finished .*\n){12}/)));
  await victim.stop('SIGKILL');
  for (const worker of others) expect(await worker.ended, worker.output).toBe(0);

  const finished = [];
  for (const { sessionId } of await runtime.sessions())
    for (const event of await runtime.events(sessionId))
      if (event.type === 'call_finished') finished.push(event.callId);
  const told = [victim, ...others].flatMap(({ output }) => output.match(/(?<=finished ).+/g));
  expect(told.length).toBeGreaterThanOrEqual(132);
  expect(finished).toEqual(expect.arrayContaining(told));
  expect(await loggedCalls(schema)).toEqual(finished.sort());

  const live = await entriesIn(schema);
  await runtime.updateIndex({ rebuild: true });
  expect(await entriesIn(schema)).toEqual(live);
  expect(await loggedCalls(schema)).toEqual(finished);
  expect(await runtime.verifyAll()).toMatchObject({ ok: true, sessions: 12 });
});

test('a schema of format 1 is indexed and logged at first use, while calls go on', async () => {
  const [source, schema] = [newName(), await format1Schema()];
  const old = await refundEach(await openShop(source), numbered('old', 140));
  const sessions = 'session_id, sequence, inbox_sequence, inbox_read, status, due, updated_at';
  for (const [table, columns] of Object.entries({ sessions, events: '*' }))
    await query(url, `INSERT INTO ${schema}.${table} SELECT ${columns} FROM ${source}.${table}`);

  const [asker, caller] = await Promise.all([openShop(schema), openShop(schema)]);
  // The first pass cannot end before these calls have.
  const progress = [];
  const resume = await pauseWrites(`${schema}.log_leaves`);
  const indexing = asker.updateIndex({ onProgress: (...step) => progress.push(step) });
  await expect.poll(() => query(url, LOCK_WAITS)).not.toEqual([]);
  const fresh = [
    ...(await refundEach(asker, numbered('new', 5))),
    await caller.call(refundOf('again', { sessionId: 'old-0' })),
  ];
  await resume();
  await indexing;

  expect(progress.at(0)).toEqual([64, 140]);
  expect(progress.at(-1)).toEqual([140, 140]);
  expect(await asker.count('calls', { status: 'success' })).toBe(146);
  expect(await loggedCalls(schema)).toEqual([...old, ...fresh].map(({ callId }) => callId).sort());
  const proof = await caller.prove('old-7', old[7].callId);
  const publicKeys = await signer.publicKeys();
  expect(await verifyProof(proof, { publicKeys })).toMatchObject({ ok: true });
});

describe('after a restore by pg_dump and psql', () => {
  const BEFORE = numbered('before', 3);
  const SINCE = numbered('since', 5);

  /** A runtime that has refunded more since the backup, which has then been restored under it. */
  async function restored() {
    const schema = newName();
    const paid = [];
    const onRefund = (order) => void paid.push(order);
    const runtime = await openShop(schema, { onRefund });
    const run = promisify(execFile);
    await refundEach(runtime, BEFORE);
    const kept = await runtime.checkpoint();
    const dump = await run('pg_dump', ['--clean', `--schema=${schema}`, url]);
    await refundEach(runtime, SINCE);
    const checkpoint = await runtime.checkpoint();

    const restoring = run('psql', ['--single-transaction', '--set=ON_ERROR_STOP=1', '-Xq', url]);
    restoring.child.stdin.end(dump.stdout);
    await restoring;
    return { runtime, kept, checkpoint, paid, reopen: () => openShop(schema, { onRefund }) };
  }

  async function expectNothingAgain(runtime, paid) {
    const replies = await refundEach(runtime, [...BEFORE, ...SINCE]);
    const statuses = [...BEFORE.map(() => 'success'), ...SINCE.map(() => 'waiting')];
    expect(replies.map(({ status }) => status)).toEqual(statuses);
    expect(paid.toSorted()).toEqual([...BEFORE, ...SINCE]);
  }

  test('a new process that is given a later checkpoint runs nothing again unasked', async () => {
    const { kept, checkpoint, paid, reopen } = await restored();
    const runtime = await reopen();
    expect(await runtime.holdIfLost(kept)).toBe(undefined);
    const { problems } = await runtime.verifyAll({ checkpoint });
    expect(problems).toMatchObject([{ code: 'log_cut_back' }]);
    expect((await runtime.holdIfLost(checkpoint)).reason).toMatch(/restored/);
    await expectNothingAgain(runtime, paid);

    await runtime.liftHold({ by: 'operator' });
    expect(await runtime.holdIfLost(checkpoint)).toBe(undefined);
    expect(await refundEach(runtime, ['later'])).toMatchObject([{ status: 'success' }]);
    expect(await runtime.verifyAll({ checkpoint: kept })).toMatchObject({ ok: true });
  });

  test('a process that stayed up sets the hold by itself, for all', async () => {
    const { runtime, paid, reopen } = await restored();
    // For so long, a process goes by the hold as it last read it.
    await sleep(HOLD_NOTICE_MS);
    await expectNothingAgain(runtime, paid);
    await expectNothingAgain(await reopen(), paid);
  });
});

test('verifyAll catches a changed, a cut and a deleted session, and not an erased one', async () => {
  const schema = newName();
  const runtime = await openShop(schema);
  await refundEach(runtime, ['changed', 'cut', 'deleted', 'erased', 'sound']);
  const { length } = await runtime.events('cut');
  await runtime.call(refundOf('second', { sessionId: 'cut' }));
  const checkpoint = await runtime.checkpoint();
  await runtime.erase({ sessionId: 'erased' });
  expect(await runtime.verifyAll({ checkpoint })).toMatchObject({ ok: true, erased: 1 });

  await query(
    url,
    `SET search_path = ${schema};
     UPDATE events SET body = replace(body, 'Refunded', 'Declined') WHERE session_id = 'changed';
     DELETE FROM events WHERE session_id = 'cut' AND sequence > ${length};
     UPDATE sessions SET sequence = ${length} WHERE session_id = 'cut';
     DELETE FROM events WHERE session_id = 'deleted';
     DELETE FROM sessions WHERE session_id = 'deleted'`,
  );
  const { ok, erased, problems } = await runtime.verifyAll({ checkpoint });
  expect({ ok, erased }).toEqual({ ok: false, erased: 1 });
  expect(problems.map(({ sessionId, code }) => `${sessionId}: ${code}`)).toEqual([
    'changed: hash_mismatch',
    'cut: head_missing',
    'deleted: session_vanished',
  ]);
});

test("the schema's first key can be revoked: what it signed stands, and nothing later", async () => {
  const schema = newName();
  const first = await openShop(schema);
  await refundEach(first, ['early']);
  const nextKey = newKey();
  const rotated = await openShop(schema, {
    signer: ed25519Signer(nextKey, await signer.publicKeys()),
  });
  const { pem } = await rotated.revokeKey({ keyId: signer.keyId });

  const revoked = await openShop(schema, { signer: ed25519Signer(nextKey, [pem]) });
  const reply = await revoked.call(refundOf('more', { sessionId: 'early' }));
  expect(reply.status).toBe('success');
  expect(await revoked.verifyAll()).toMatchObject({ ok: true });
  await refundEach(first, ['forged']);
  expect(await revoked.verify('forged')).toMatchObject({ problems: [{ code: 'key_revoked' }] });
});
