import { verifyProof } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { describe, expect, test } from 'vitest';
import { call, never, pay } from '../runs/fixtures.ts';
import { by, idsOf, leavesOf, office, outage } from './office.ts';

const ann = { attributes: { customer: 'ann' } };

describe('erasing', () => {
  test("takes a customer's sessions and their subagents', and leaves the log and its proofs standing", async () => {
    const agents = { clerk: { description: 'Pays', instructions: 'Pay' } };
    const steps = [call('delegate', { agent: 'clerk', task: 'Pay' }), pay(5), 'Paid.', 'Done.'];
    const policy = [{ tool: '*', decision: 'allow' }];
    const { runtime, refund } = office(steps, { runtime: { agents, policy } });
    const { callId } = await refund('first', 20, ann);
    await refund('kept', 20, { attributes: { customer: 'anne' } });
    const [proof, checkpoint] = [await runtime.prove('first', callId), await runtime.checkpoint()];
    // The child begins before its parent has the attribute, and its calls are not logged yet.
    await runtime.run({ sessionId: 'top', text: 'Go' });
    const [{ childSessionId }] = await runtime.receipts('top');
    await refund('top', 20, ann);

    const whole = { sessionIds: ['first', 'top', childSessionId], kept: [] };
    expect(await runtime.erase({ ...ann, dryRun: true })).toEqual(whole);
    expect(await runtime.count('sessions')).toBe(4);
    expect(await runtime.erase(ann)).toEqual(whole);
    expect(idsOf(await runtime.sessions())).toEqual(['kept']);
    expect(idsOf((await runtime.calls()).items)).toEqual(['kept']);
    expect((await leavesOf(runtime)).filter(({ type }) => type === 'call')).toHaveLength(5);

    const publicKeys = await runtime.publicKeys();
    expect((await verifyProof(proof, { publicKeys })).ok).toBe(true);
    expect((await verifyProof(await runtime.proveGrowth(checkpoint), { publicKeys })).ok).toBe(
      true,
    );
    const { deletions, ...found } = await runtime.verifyAll({ checkpoint });
    expect(found).toMatchObject({ ok: true, erased: 3, deleted: 0, sessions: 1 });
    expect(deletions[0]).toMatchObject({
      reason: 'erased',
      session: JSON.parse(proof.leaf).session,
    });
    await expect(runtime.prove('first', callId)).rejects.toMatchObject({
      code: 'session_not_found',
    });
  });

  test('keeps what has come to match since the plan that was agreed to', async () => {
    const { runtime, refund } = office([]);
    await refund('shown', 20, ann);
    const { sessionIds: planned } = await runtime.erase({ ...ann, dryRun: true });
    await refund('later', 20, ann);
    expect(await runtime.erase({ ...ann, planned })).toMatchObject({
      sessionIds: ['shown'],
      kept: [{ sessionId: 'later', code: 'session_conflict' }],
    });
    expect(idsOf(await runtime.sessions())).toEqual(['later']);
  });

  test('keeps what runs or is in doubt, and says why', async () => {
    const { runtime, open, refund } = office([], {
      runtime: { tool: { after: never, timeoutMs: 5 } },
    });
    const [doubt] = (await refund('doubt', 20, ann)).waiting;
    await refund('asks', 250, ann);
    await refund('held', 250, ann);
    const claim = await open().journal.claim('held');
    const kept = [
      { sessionId: 'doubt', code: 'session_unsettled', message: expect.stringContaining(doubt.id) },
      { sessionId: 'held', code: 'session_busy', message: expect.any(String) },
    ];
    for (const dryRun of [true, false])
      expect(await runtime.erase({ ...ann, dryRun })).toEqual({ sessionIds: ['asks'], kept });
    await claim.abandon();
    await runtime.settle(doubt.id, { ...by, outcome: 'happened' });
    expect(await runtime.erase(ann)).toEqual({ sessionIds: ['doubt', 'held'], kept: [] });
  });

  test('stays within a tenant, needs a filter, and does not go by the index alone', async () => {
    const { runtime, refund, sql } = office();
    await refund('ours', 20, { ...ann, authority: { tenant: 'acme' } });
    await refund('theirs', 20, { ...ann, authority: { tenant: 'other' } });
    await refund('bob', 20, { attributes: { customer: 'bob' } });
    for (const request of [
      {},
      { attributes: {} },
      { tenant: 'acme' },
      { ...ann, sessionId: 'bob' },
    ])
      await expect(runtime.erase(request)).rejects.toMatchObject({ code: 'request_invalid' });
    expect((await runtime.erase({ sessionId: 'theirs', tenant: 'acme' })).sessionIds).toEqual([]);
    expect((await runtime.erase({ ...ann, tenant: 'acme' })).sessionIds).toEqual(['ours']);

    sql(`DELETE FROM index_entries WHERE session_id = 'bob'`);
    sql(`UPDATE index_entries SET session_id = 'bob' WHERE session_id = 'theirs'`);
    expect((await runtime.erase(ann)).sessionIds).toEqual([]);
    expect(await runtime.receipts('bob')).toHaveLength(1);
  });

  test("is not complete while a damaged session could be anyone's", async () => {
    const { open, refund, sql } = office();
    await refund('s', 20, ann);
    sql(`UPDATE events SET body = '{}' WHERE sequence = 1`);
    const runtime = open();
    await runtime.updateIndex({ rebuild: true });
    expect(await runtime.erase(ann)).toMatchObject({ sessionIds: [], kept: [{ sessionId: 's' }] });
    expect(await runtime.erase({ sessionId: 's' })).toEqual({ sessionIds: ['s'], kept: [] });
    expect(await runtime.erase(ann)).toEqual({ sessionIds: [], kept: [] });
  });

  test("takes branches that were made before their source had the attribute, unless they are now another's", async () => {
    const { runtime } = office(() => 'Done.');
    const { turnId } = await runtime.run({ sessionId: 'source', text: 'I am Ann' });
    const branch = (sessionId, parentSessionId, branchOfTurnId, more) =>
      runtime.run({ sessionId, text: 'Or', lineage: { parentSessionId, branchOfTurnId }, ...more });
    await branch('twig', 'branch', (await branch('branch', 'source', turnId)).turnId);
    await branch('bobs', 'source', turnId, { attributes: { customer: 'bob' } });
    await runtime.run({ sessionId: 'source', text: 'More', ...ann });
    for (const dryRun of [true, false])
      expect(await runtime.erase({ ...ann, dryRun })).toMatchObject({
        sessionIds: ['twig', 'branch', 'source'],
        kept: [{ sessionId: 'bobs', code: 'attribute_conflict' }],
      });
  });

  test('takes a branch that has been damaged since it was indexed', async () => {
    const { runtime, open, sql } = office(() => 'Done.');
    const { turnId } = await runtime.run({ sessionId: 'source', text: 'I am Ann' });
    const lineage = { parentSessionId: 'source', branchOfTurnId: turnId };
    await runtime.run({ sessionId: 'branch', text: 'Or', lineage });
    await runtime.run({ sessionId: 'source', text: 'More', ...ann });
    await runtime.updateIndex();
    sql(`UPDATE events SET body = '{}' WHERE session_id = 'branch' AND sequence = 1`);
    const later = open();
    await later.journal.index.mark(['branch']);
    expect(idsOf(await later.sessions({ status: 'damaged' }))).toEqual(['branch']);
    expect(await later.erase(ann)).toEqual({ sessionIds: ['branch', 'source'], kept: [] });
  });

  test('that is cut short leaves no subagent that a second try would miss', async () => {
    const agents = { clerk: { description: 'Pays', instructions: 'Pay' } };
    const steps = [call('delegate', { agent: 'clerk', task: 'Pay' }), 'Paid.', 'Done.'];
    const policy = [{ tool: '*', decision: 'allow' }];
    const { runtime, open, refund } = office(steps, { runtime: { agents, policy } });
    await runtime.run({ sessionId: 'top', text: 'Go' });
    await refund('top', 20, ann);
    let deletions = 0;
    const faultOf = ({ kind }) =>
      kind === 'delete' && ++deletions === 2 ? 'crash_before' : undefined;
    const doomed = open({ wrap: (journal) => faultyJournal(journal, faultOf) });
    await expect(doomed.erase(ann)).rejects.toMatchObject({ code: 'process_crashed' });
    await runtime.erase(ann);
    expect(await runtime.verifyAll()).toMatchObject({ ok: true, erased: 2, sessions: 0 });
  });

  test("never logs another session's deletion, whatever the database ties to the one that goes", async () => {
    const { runtime, open, refund, sql } = office();
    for (const sessionId of ['victim', 'spoilt']) await refund(sessionId);
    const checkpoint = await runtime.checkpoint();
    sql(`DELETE FROM events WHERE session_id = 'victim' OR sequence = 3`);
    sql(`UPDATE log_leaves SET session_id = 'spoilt'`);
    const other = open();
    await other.erase({ sessionId: 'spoilt' });
    await other.deleteSession('victim');
    const found = await other.verifyAll({ checkpoint });
    expect(found).toMatchObject({
      erased: 1,
      deleted: 0,
      problems: [{ code: 'session_vanished' }],
    });
  });

  test('shows for good if a session is put back', async () => {
    const { runtime, refund, sql } = office();
    await refund('s', 20, ann);
    for (const table of ['events', 'sessions'])
      sql(`CREATE TABLE old_${table} AS SELECT * FROM ${table}`);
    await runtime.erase(ann);
    for (const table of ['events', 'sessions'])
      sql(`INSERT INTO ${table} SELECT * FROM old_${table}`);
    await runtime.updateIndex({ rebuild: true });
    expect((await runtime.verifyAll()).problems).toMatchObject([{ code: 'session_revived' }]);
  });

  test('takes a session that no longer verifies, and logs that', async () => {
    const { runtime, open, refund, sql } = office();
    await refund('s', 20, ann);
    await runtime.updateIndex();
    sql(`UPDATE events SET body = '{}' WHERE sequence = 2`);
    expect((await open().erase(ann)).sessionIds).toEqual(['s']);
    expect(await runtime.verifyAll()).toMatchObject({ ok: true, erased: 1, sessions: 0 });
  });
});

test('old sessions expire only if they are finished', async () => {
  const { runtime, refund, clock } = office(({ messages: [{ text }] }) => {
    if (text === 'fail') throw outage();
    return 'Done.';
  });
  for (const sessionId of ['done', 'steered', 'revisited'])
    await runtime.run({ sessionId, text: 'Go' });
  await runtime.steer('steered', { text: 'And more' });
  await runtime.run({ sessionId: 'resumable', text: 'fail' });
  await runtime.submit({ sessionId: 'queued', text: 'Go' });
  await runtime.note('notes', () => ({ topic: 'own', data: 1 }));
  await refund('paid');
  await refund('asks', 250);
  await runtime.approve((await refund('approved', 250)).waiting[0].id, by);
  const before = clock.time;
  await refund('revisited');
  await refund('new');

  expect(await runtime.deleteFinished({ before, signal: AbortSignal.abort() })).toBe(0);
  expect(await runtime.deleteFinished({ before })).toBe(2);
  expect(idsOf(await runtime.sessions()).sort()).toEqual([
    'approved',
    'asks',
    'new',
    'notes',
    'queued',
    'resumable',
    'revisited',
    'steered',
  ]);
  expect(await runtime.verifyAll()).toMatchObject({ ok: true, expired: 2 });
});
