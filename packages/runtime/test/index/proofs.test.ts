import { createHash, generateKeyPairSync } from 'node:crypto';
import {
  createRuntime,
  ed25519Signer,
  memoryJournal,
  verifyExport,
  verifyProof,
} from '@tollgate/runtime';
import { describe, expect, test } from 'vitest';
import { fixedProviders, never, pay, refundAgent } from '../runs/fixtures.ts';
import { by, leavesOf, office } from './office.ts';

const newKey = () =>
  generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
const codesOf = ({ problems }) => problems.map(({ code }) => code);

async function proved() {
  const made = office([pay(250, 'order-MARK'), 'Done, dear MARK.']);
  const { runtime, refund } = made;
  for (let others = 0; others < 20; others++) await refund('other');
  await runtime.updateIndex();
  const terms = { attributes: { customer: 'c-MARK' }, authority: { caller: 'caller-MARK' } };
  const { waiting } = await runtime.run({
    sessionId: 'id-MARK',
    text: 'My private words',
    ...terms,
  });
  await runtime.approve(waiting[0].id, { by: 'lead-MARK' });
  await runtime.resume('id-MARK');
  const proof = await runtime.prove('id-MARK', waiting[0].callId);
  return { ...made, proof, publicKeys: await runtime.publicKeys() };
}

describe('a proof', () => {
  test('shows one call to someone with only the keys, and nothing of the conversation', async () => {
    const { proof, publicKeys } = await proved();
    const file = JSON.stringify(proof);
    expect(await verifyProof(JSON.parse(file), { publicKeys })).toMatchObject({
      ok: true,
      checkpoint: { size: 21 },
      call: {
        ...{ sessionId: 'id-MARK', tool: 'refund', args: { order: 'order-MARK', amount: 250 } },
        ...{ decision: 'ask', approvers: [{ id: 'lead-MARK' }], caller: 'caller-MARK' },
        ...{
          outcome: 'success',
          result: { preview: 'paid 250' },
          attributes: { customer: 'c-MARK' },
        },
      },
    });
    expect(file).not.toMatch(/private words|dear/);
    const strangers = await memoryJournal().signer.publicKeys();
    expect(codesOf(await verifyProof(proof, { publicKeys: strangers }))).toEqual([
      'checkpoint_invalid',
    ]);
  });

  test('has a leaf that is canonical, and holds nothing that a user chose', async () => {
    const { runtime } = await proved();
    await runtime.call({ tool: 'tool_MARK', args: {}, sessionId: 'id-MARK' });
    await runtime.checkpoint();
    const bodies = (await runtime.journal.log.leaves(0, 99)).map(({ body }) => body);
    expect(bodies.join()).not.toMatch(/MARK|paid/);
    const sorted = (_key, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;
    expect(bodies.map((body) => JSON.stringify(JSON.parse(body), sorted))).toEqual(bodies);
  });

  test('fails with any one character changed, and says where', async () => {
    const { proof, publicKeys } = await proved();
    const file = JSON.stringify(proof);
    const codes = new Set();
    for (const [at, character] of [...file].entries()) {
      const text = file.slice(0, at) + (character === '1' ? '2' : '1') + file.slice(at + 1);
      const altered = await Promise.resolve(text)
        .then(JSON.parse)
        .catch(() => undefined);
      const found = await verifyProof(altered, { publicKeys });
      expect(found, `character ${at}`).toEqual({ ok: false, problems: [expect.anything()] });
      codes.add(found.problems[0].code);
    }
    expect([...codes].sort()).toEqual([
      'checkpoint_invalid',
      'format_unsupported',
      'opening_mismatch',
      'path_mismatch',
      'proof_invalid',
    ]);
    const cheaper = JSON.parse(file.replace('amount\\":250', 'amount\\":25'));
    const [{ message }] = (await verifyProof(cheaper, { publicKeys })).problems;
    expect(message).toContain('openings.action');
  });

  test('is of the last word on a call: first in doubt, then settled', async () => {
    const { runtime, refund } = office([], { runtime: { tool: { after: never, timeoutMs: 5 } } });
    const { callId, waiting } = await refund('s');
    const shown = async () =>
      (
        await verifyProof(await runtime.prove('s', callId), {
          publicKeys: await runtime.publicKeys(),
        })
      ).call;
    expect(await shown()).toMatchObject({ type: 'call', outcome: 'unknown' });
    await runtime.settle(waiting[0].id, { ...by, outcome: 'happened' });
    await refund('s', 250, { attributes: { added: 'later' } });
    expect(await shown()).toMatchObject({
      type: 'settlement',
      outcome: 'success',
      settledBy: { id: 'lead' },
    });
    expect((await leavesOf(runtime)).map(({ type }) => type)).toEqual(['call', 'settlement']);
  });

  test('follows a call that is found not to have happened, and is then made with other arguments', async () => {
    const { runtime } = office([], { runtime: { tool: { after: never, timeoutMs: 5 } } });
    const request = { tool: 'refund', args: { order: '7', amount: 250 }, sessionId: 's' };
    const asked = async () => (await runtime.call(request)).waiting[0];
    const publicKeys = await runtime.publicKeys();
    const { id, callId } = await asked();
    const shown = async () =>
      (await verifyProof(await runtime.prove('s', callId), { publicKeys })).call;
    await runtime.approve(id, by);
    const doubt = await asked();
    expect(await shown()).toMatchObject({ outcome: 'unknown' });
    await runtime.settle(doubt.id, { ...by, outcome: 'not_happened' });
    expect(await shown()).toMatchObject({ outcome: 'not_happened' });
    await runtime.approve((await asked()).id, { ...by, args: { order: '7', amount: 999 } });
    await asked();
    expect(await shown()).toMatchObject({ outcome: 'unknown', args: { amount: 999 } });
  });

  test('is refused for a call that has not ended, or is not there', async () => {
    const { runtime, refund } = office();
    const { callId } = await refund('s', 250);
    await expect(runtime.prove('s', callId)).rejects.toMatchObject({ code: 'call_not_provable' });
    await expect(runtime.prove('s', 'other')).rejects.toMatchObject({ code: 'call_not_found' });
    await expect(runtime.prove('t', callId)).rejects.toMatchObject({ code: 'session_not_found' });
  });

  test('is made of openings that never change for a stored call, since old leaves commit to them', async () => {
    const { runtime } = refundAgent([], fixedProviders().providers);
    const request = { tool: 'refund', args: { order: '7', amount: 250 }, sessionId: 's' };
    const terms = { attributes: { customer: 'c-88' }, authority: { caller: 'shop' } };
    const { waiting, callId } = await runtime.call({ ...request, ...terms });
    await runtime.approve(waiting[0].id, by);
    await runtime.call({ ...request, ...terms });
    const { openings } = await runtime.prove('s', callId);
    const [{ idempotencyKey }] = await runtime.receipts('s');
    const { records } = await runtime.export('s');
    const digest = (text, kind = 'sha256') => createHash(kind).update(text).digest('hex');
    const { signature } = records.find(({ seal }) => seal).seal;
    const secret = digest(`tollgate-salt-1\n${signature}\n${JSON.parse(records[0].body).id}`);
    const salts = digest(`${secret}\n${callId}`, 'sha512').match(/.{32}/g);
    expect(openings).toEqual({
      session: { salt: digest(secret).slice(0, 32), text: '"s"' },
      action: {
        salt: salts[0],
        text: `{"tool":"refund","args":{"order":"7","amount":250},"idempotencyKey":"${idempotencyKey}"}`,
      },
      result: { salt: salts[1], text: `{"preview":"paid 250","digest":"${digest('paid 250')}"}` },
      attributes: { salt: salts[2], text: '{"customer":"c-88"}' },
      people: {
        salt: salts[3],
        text: '{"caller":"shop","approvers":[{"id":"lead","authenticated":false}]}',
      },
    });
  });
});

describe('verifying a whole store', () => {
  async function checked() {
    const made = office(() => 'Hello.');
    const { runtime, refund } = made;
    for (let others = 0; others < 18; others++)
      await refund('other', 5, { authority: { tenant: 'acme' } });
    await refund('paid');
    const { head } = await runtime.verify('paid');
    await refund('paid');
    await runtime.run({ sessionId: 'chat', text: 'Hi' });
    await refund('asks', 250);
    return { ...made, head, checkpoint: await runtime.checkpoint() };
  }

  test('passes, against a checkpoint as an editor saved it, and after more has happened', async () => {
    const { runtime, refund, checkpoint } = await checked();
    expect(await runtime.checkpoint()).toBe(checkpoint);
    await refund('paid');
    const saved = `\ufeff${checkpoint.replaceAll('\n', ' \r\n')}\r\n`;
    expect(await runtime.verifyAll({ checkpoint: saved })).toMatchObject({
      ok: true,
      sessions: 4,
      leaves: 23,
    });
    expect(await runtime.verifyAll({ tenant: 'acme' })).toMatchObject({ ok: true, sessions: 1 });
  });

  test('rests on a checkpoint that has every head, though other processes are listing meanwhile', async () => {
    const { runtime, open, refund } = office();
    for (let made = 0; made < 70; made++) await refund(`s${made}`, 250);
    await runtime.updateIndex();
    const rival = open();
    const mark = async (sessionIds) => {
      await runtime.journal.index.mark(sessionIds);
      if (sessionIds.length === 64 && marked++ === 0) await rival.sessions();
    };
    let marked = 0;
    const pinning = open({
      wrap: (journal) => ({ ...journal, index: { ...journal.index, mark } }),
    });
    expect((await pinning.checkpoint()).split('\n')[1]).toBe('70');
  });

  test('has a session logged whose mark was lost', async () => {
    const { open, refund, sql } = office();
    await refund(
      's',
      20,
      {},
      open({
        wrap: (journal) => ({ ...journal, index: { ...journal.index, marks: async () => [] } }),
      }),
    );
    sql('DELETE FROM index_marks');
    const runtime = open();
    await runtime.verifyAll();
    expect(await runtime.count('calls')).toBe(1);
  });

  const drop = (id) => `DELETE FROM events WHERE session_id = '${id}'`;
  const lastCommitOf = (id) => `${drop(id)} AND sequence > (SELECT max(sequence) FROM events
    WHERE session_id = '${id}' AND signature NOT NULL
      AND sequence < (SELECT max(sequence) FROM events WHERE session_id = '${id}'))`;
  test.each([
    [
      'a changed event',
      `UPDATE events SET body = replace(body, 'paid 20', 'paid 2')`,
      'hash_mismatch',
      'paid',
    ],
    [
      'a changed first event',
      `UPDATE events SET body = '{}' WHERE session_id = 'paid' AND sequence = 1`,
      'hash_mismatch',
      'paid',
    ],
    ['a session that is cut back', lastCommitOf('paid'), 'head_missing', 'paid'],
    ['a cut in one with no call', lastCommitOf('chat'), 'head_missing', 'chat'],
    ['a deleted session', drop('paid'), 'session_vanished', 'paid'],
    ['a deleted one with no finished call', drop('asks'), 'session_vanished', 'asks'],
    [
      'a changed leaf',
      `UPDATE log_leaves SET body = replace(body, 'success', 'failure') WHERE position = 3`,
      'leaf_changed',
    ],
    [
      'a changed last leaf',
      `UPDATE log_leaves SET body = body || ' ' WHERE position = 21`,
      'leaf_changed',
    ],
    ['a removed leaf', 'DELETE FROM log_leaves WHERE position = 3', 'leaf_changed'],
    ['a changed hash', `UPDATE log_nodes SET hash = ''`, 'leaf_changed'],
    [
      'a log that is emptied',
      `UPDATE log SET size = 0, edge = '[]', checkpoint = NULL`,
      'log_cut_back',
    ],
  ])('catches %s', async (_name, damage, code, sessionId) => {
    const { open, sql, checkpoint } = await checked();
    sql(damage);
    const { ok, problems } = await open().verifyAll({ checkpoint });
    expect([ok, problems[0].code, problems[0].sessionId]).toEqual([false, code, sessionId]);
    if (sessionId) expect(problems).toHaveLength(1);
  });

  test('catches a payment that was cut off, even once the session has gone on, as does verifying that one', async () => {
    const { open, refund, sql, head, checkpoint } = await checked();
    sql(`${drop('paid')} AND sequence > ${head.sequence}`);
    const later = open();
    expect(codesOf(await later.verify('paid'))).toEqual(['head_missing']);
    for (const amount of [1, 2]) await refund('paid', amount, {}, later);
    await later.checkpoint();
    expect(codesOf(await later.verify('paid'))).toEqual(['head_missing']);
    expect(codesOf(await later.verifyAll({ checkpoint }))).toEqual(['head_missing']);
    expect(await later.verifyAll({ checkpoint, tenant: 'acme' })).toMatchObject({ ok: true });
  });

  test("refuses an altered checkpoint and another store's, saying which", async () => {
    const signer = ed25519Signer(newKey());
    const [one, other] = [office([], { signer }), office([], { signer })];
    for (const { refund } of [one, other]) await refund('s');
    const checkpoint = await one.runtime.checkpoint();
    const found = async (note) => (await other.runtime.verifyAll({ checkpoint: note })).problems;
    expect(await found(checkpoint)).toMatchObject([{ code: 'log_rewritten' }]);
    await expect(other.runtime.proveGrowth(checkpoint)).rejects.toMatchObject({
      code: 'checkpoint_conflict',
    });
    for (const [note, words] of [
      [checkpoint.replace('\n1\n', '\n0\n'), 'does not match its signature'],
      [checkpoint.replace('\n1\n', '\none\n'), 'line 2'],
      [checkpoint.replace('=\n', '\n'), 'line 3'],
      [checkpoint.split('\n\n')[0], 'no signature'],
      ['', 'name of a log'],
    ])
      expect(await found(note)).toMatchObject([
        { code: 'checkpoint_invalid', message: expect.stringContaining(words) },
      ]);
  });

  test('shows that a leaf which was slipped into the database is never signed', async () => {
    const { runtime, refund, sql } = await checked();
    sql(
      `INSERT INTO log_leaves SELECT 22, body, 'other', 'forged' FROM log_leaves WHERE position = 5`,
    );
    sql('UPDATE log SET size = 23');
    await refund('paid');
    await expect(runtime.checkpoint()).rejects.toMatchObject({ code: 'log_invalid' });
    await expect(runtime.prove('other', 'forged')).rejects.toMatchObject({ code: 'log_invalid' });
  });
});

describe('a revoked key', () => {
  const DEPLOY = { tool: 'refund', args: { order: 'deploy', amount: 900 }, sessionId: 'deploy' };

  async function leaked() {
    const [oldKey, nextKey] = [newKey(), newKey()];
    const old = ed25519Signer(oldKey);
    const made = office(() => 'Hello.', { signer: old });
    const paid = await made.refund('paid');
    await made.runtime.run({ sessionId: 'chat', text: 'Hi' });
    const [request] = (await made.refund('asks', 250)).waiting;
    const rotated = ed25519Signer(nextKey, await old.publicKeys());
    const thief = made.open({ signer: ed25519Signer(oldKey, await rotated.publicKeys()) });
    const owner = made.open({ signer: rotated });
    async function revoke(terms = {}, through = owner) {
      const { pem } = await through.revokeKey({ keyId: old.keyId, ...terms });
      return made.open({ signer: ed25519Signer(nextKey, [...(await through.publicKeys()), pem]) });
    }
    return { ...made, paid, request, thief, owner, revoke, keyId: old.keyId };
  }

  test('leaves all that it signed before verifying, and open work going on', async () => {
    const { runtime: before, revoke, paid, request, ledger, refund } = await leaked();
    const [checkpoint, oldExport] = [await before.checkpoint(), await before.export('paid')];
    const runtime = await revoke();
    const publicKeys = await runtime.publicKeys();
    await runtime.approve(request.id, by);
    await runtime.advance('asks');
    await refund('paid', 1, {}, runtime);
    expect(ledger).toEqual([20, 250, 1]);
    expect(await runtime.verifyAll({ checkpoint })).toMatchObject({ ok: true, sessions: 3 });
    for (const id of ['paid', 'chat', 'asks']) {
      expect((await runtime.verify(id)).ok).toBe(true);
      expect((await verifyExport(await runtime.export(id), { publicKeys })).ok).toBe(true);
    }
    expect((await verifyProof(await runtime.prove('paid', paid.callId), { publicKeys })).ok).toBe(
      true,
    );
    // Nothing in an export from before says when it was signed.
    expect(codesOf(await verifyExport(oldExport, { publicKeys }))).toEqual(['key_revoked']);
  });

  test('can approve nothing new', async () => {
    const { revoke, thief, ledger } = await leaked();
    const runtime = await revoke();
    const [request] = (await runtime.call(DEPLOY)).waiting;
    await thief.approve(request.id, by);
    await expect(runtime.call(DEPLOY)).rejects.toMatchObject({ code: 'journal_invalid' });
    expect(ledger).toEqual([20]);
  });

  test('can add to no old session, begin none, and prove nothing', async () => {
    const { revoke, thief, refund, keyId, paid } = await leaked();
    const runtime = await revoke();
    const publicKeys = await runtime.publicKeys();
    const pinned = await runtime.export('paid');
    await refund('paid', 1, {}, thief);
    const { callId } = await refund('forged', 1, {}, thief);
    const forged = await thief.prove('forged', callId);
    for (const id of ['paid', 'forged']) {
      expect(codesOf(await runtime.verify(id))).toEqual(['key_revoked']);
      const withPins = { ...(await thief.export(id)), pins: pinned.pins };
      expect(codesOf(await verifyExport(withPins, { publicKeys }))).toEqual(['key_revoked']);
    }
    expect(codesOf(await verifyProof(forged, { publicKeys }))).toEqual(['key_revoked']);

    // The thief has extended the log too. Revoking again takes it back, and names those leaves.
    await expect(runtime.checkpoint()).rejects.toThrow(keyId);
    const again = await revoke({}, runtime);
    const { checkpoint } = await again.proveGrowth(forged.checkpoint);
    const trust = { publicKeys: await again.publicKeys() };
    expect(codesOf(await verifyProof({ ...forged, checkpoint }, trust))).toEqual(['key_revoked']);
    await expect(again.prove('paid', paid.callId)).rejects.toMatchObject({
      code: 'journal_invalid',
    });
  });

  test('counts only up to an earlier checkpoint, even where the new key has signed since', async () => {
    const { owner, revoke, thief, request, refund } = await leaked();
    const checkpoint = await owner.checkpoint();
    await thief.approve(request.id, by);
    await owner.advance('asks');
    const { callId } = await refund('meanwhile', 1, {}, owner);
    await owner.updateIndex();
    const runtime = await revoke({ checkpoint });
    expect((await runtime.verifyAll({ checkpoint })).problems).toMatchObject([
      { code: 'key_revoked', sessionId: 'asks' },
    ]);
    await expect(runtime.prove('meanwhile', callId)).rejects.toMatchObject({
      code: 'call_not_provable',
    });
  });

  test('has deleted nothing that counts as erased, after an earlier checkpoint', async () => {
    const { owner, revoke, thief } = await leaked();
    const checkpoint = await owner.checkpoint();
    await thief.erase({ sessionId: 'paid' });
    const found = await (await revoke({ checkpoint })).verifyAll({ checkpoint });
    expect(found).toMatchObject({ erased: 0, problems: [{ code: 'key_revoked' }] });
  });

  test('cannot be the one that signs, nor one that is not trusted', async () => {
    const journal = memoryJournal();
    const runtime = createRuntime({ journal });
    await expect(runtime.revokeKey({ keyId: journal.signer.keyId })).rejects.toMatchObject({
      code: 'key_in_use',
    });
    await expect(runtime.revokeKey({ keyId: 'abc' })).rejects.toMatchObject({
      code: 'key_not_found',
    });
  });
});
