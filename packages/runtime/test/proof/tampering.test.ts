import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { verifyExport } from '../../src/index.ts';
import { refund, SESSION } from '../gate/desk.ts';
import { newSigner, rehashed, storedDesk } from './stored.ts';

const INVALID = { code: 'journal_invalid' };
const IS_PROPOSAL = `body LIKE '%"type":"request_opened"%'`;
const IS_LAST = 'sequence = (SELECT max(sequence) FROM events)';

/** Nothing may be shown, answered or run. Gives the problems that `verify` finds. */
async function expectRefused({ runtime, resume, receipts, id, paid }) {
  const { ok, problems } = await runtime.verify(SESSION);
  expect(ok).toBe(false);
  await expect(runtime.waiting(SESSION)).rejects.toMatchObject(INVALID);
  await expect(runtime.approve(id, { by: 'stranger' })).rejects.toMatchObject(INVALID);
  await expect(resume()).rejects.toMatchObject(INVALID);
  await expect(receipts()).rejects.toMatchObject(INVALID);
  expect(paid).toEqual([]);
  return problems;
}

describe('a stored refund of 250 that is edited to 999', () => {
  test.each(['before', 'after'])(
    '%s its approval is refused, and verify names the event',
    async (when) => {
      const rig = await storedDesk();
      if (when === 'after') await rig.runtime.approve(rig.id, { by: 'manager' });
      const { sequence, body } = rig.database
        .prepare(`SELECT * FROM events WHERE ${IS_PROPOSAL}`)
        .get();
      rig.database.exec(
        `UPDATE events SET body = replace(body, ':250', ':999') WHERE ${IS_PROPOSAL}`,
      );
      expect(await expectRefused(rig)).toEqual([
        {
          code: 'hash_mismatch',
          sequence,
          eventId: JSON.parse(body).id,
          message: expect.stringContaining('request_opened'),
        },
      ]);
    },
  );

  test('is refused with every hash recomputed, and verify names the commit', async () => {
    const rig = await storedDesk();
    const exported = await rig.runtime.export(SESSION);
    const records = exported.records.map((record) => ({
      ...record,
      body: record.body.replaceAll(':250', ':999'),
    }));
    rig.overwrite({ ...exported, records: rehashed(records) });
    const { sequence } = records
      .slice(records.findIndex(({ body }) => body.includes(':999')))
      .find(({ seal }) => seal);
    expect(await expectRefused(rig)).toMatchObject([{ code: 'signature_invalid', sequence }]);
  });
});

test.each([
  `UPDATE events SET key_id = NULL, signature = NULL WHERE ${IS_LAST}`,
  `UPDATE events SET signature = signature || '=' WHERE ${IS_LAST}`,
  `UPDATE events SET signature = '' WHERE ${IS_LAST}`,
  `UPDATE events SET key_id = 'other' WHERE ${IS_LAST}`,
  `UPDATE events SET key_id = '', signature = '' WHERE key_id IS NULL`,
  `UPDATE events SET body = body || ' ' WHERE ${IS_PROPOSAL}`,
  `UPDATE events SET body = body || char(0) || 'hidden' WHERE ${IS_PROPOSAL}`,
  `UPDATE events SET signature = signature || char(0) || 'hidden' WHERE ${IS_LAST}`,
  `UPDATE events SET body = CAST(body AS BLOB) WHERE ${IS_PROPOSAL}`,
  `UPDATE events SET key_id = zeroblob(99), signature = zeroblob(99) WHERE ${IS_LAST}`,
  `UPDATE events SET sequence = sequence + 100`,
  `UPDATE events SET sequence = 'last' WHERE ${IS_LAST}`,
  `DELETE FROM events WHERE sequence = 1`,
  `INSERT INTO inbox VALUES ('${SESSION}', 1, '{"v":1,"type":"request_answered"}', '', '')`,
  `INSERT INTO inbox VALUES ('${SESSION}', 1, x'00', x'00', x'00')`,
])('a journal is refused after: %s', async (sql) => {
  const rig = await storedDesk();
  rig.database.exec(sql);
  await expectRefused(rig);
});

test('an approval that is appended with a right hash and no signature is refused', async () => {
  const rig = await storedDesk();
  await rig.runtime.approve(rig.id, { by: 'manager' });
  const exported = await rig.runtime.export(SESSION);
  rig.overwrite({
    ...exported,
    records: exported.records.with(-1, { ...exported.records.at(-1), seal: undefined }),
  });
  expect(await expectRefused(rig)).toMatchObject([{ code: 'tail_unsigned' }]);
});

test('an answer signed with a key that the journal does not trust is refused', async () => {
  const rig = await storedDesk();
  const { journal } = rig;
  const signer = { ...newSigner(), publicKeys: () => journal.signer.publicKeys() };
  const stranger = rig.open({
    journal: {
      ...journal,
      read: (id) => journal.read(id),
      send: (...sent) => journal.send(...sent),
      claim: (...asked) => journal.claim(...asked),
      close: async () => undefined,
      signer,
    },
  });
  const approve = () => stranger.approve(rig.id, { by: 'manager' });
  await rig.unread(SESSION, () => expect(approve()).rejects.toMatchObject(INVALID));
  expect(await expectRefused(rig)).toMatchObject([{ code: 'inbox_unsigned' }]);
});

test('an answer cannot be put back in the inbox once it has been read', async () => {
  const rig = await storedDesk();
  await rig.unread(SESSION, () => rig.runtime.approve(rig.id, { by: 'manager' }));
  const { inbox } = await rig.runtime.export(SESSION);
  await rig.resume();
  expect(rig.paid.splice(0)).toEqual([250]);
  rig.overwrite({ ...(await rig.runtime.export(SESSION)), inbox });
  expect(await expectRefused(rig)).toMatchObject([{ code: 'inbox_sequence_broken' }]);
});

test("one session's records do not pass for another's, nor hide its requests", async () => {
  const { runtime, database, request } = await storedDesk();
  database.exec(`
    INSERT INTO events SELECT 'copy', sequence, body, hash, key_id, signature, time FROM events;
    INSERT INTO sessions SELECT 'copy', status, updated_at, inbox_read, due, sequence, due_at FROM sessions`);
  expect((await runtime.verify('copy')).problems).toMatchObject([{ code: 'signature_invalid' }]);
  await expect(runtime.resume('copy')).rejects.toMatchObject(INVALID);
  expect(await runtime.waiting()).toEqual([request]);
});

test('any change, removal, insertion or swap, short of a cut-back, fails verify and stops the run', async () => {
  const rig = await storedDesk({ policy: [{ decision: 'ask', approvers: 3 }] }, [[refund(250)]]);
  const { runtime, id } = rig;
  await runtime.approve(id, { by: 'manager' });
  await rig.unread(SESSION, async () => {
    await runtime.approve(id, { by: 'director' });
    await runtime.approve(id, { by: 'trainee' });
  });
  const original = await runtime.export(SESSION);
  const publicKeys = await runtime.publicKeys();
  expect(original.inbox).toHaveLength(2);

  const altered = (text, at) => {
    const index = at % text.length;
    return text.slice(0, index) + (text[index] === '1' ? '2' : '1') + text.slice(index + 1);
  };
  const EDITS = {
    change: (rows, one, at) => rows.with(one, { ...rows[one], body: altered(rows[one].body, at) }),
    reseal: (rows, one, at) => rows.with(one, { ...rows[one], seal: rows[at % rows.length].seal }),
    remove: (rows, one) => rows.toSpliced(one, 1),
    insert: (rows, one, at) => rows.toSpliced(at % (rows.length + 1), 0, rows[one]),
    swap: (rows, one, at) =>
      rows.with(one, rows[at % rows.length]).with(at % rows.length, rows[one]),
  };
  const edits = fc.array(
    fc.tuple(
      fc.constantFrom('records', 'records', 'inbox'),
      fc.constantFrom(...Object.keys(EDITS)),
      fc.nat(99),
      fc.nat(2000),
    ),
    { minLength: 1, maxLength: 2 },
  );
  const startsWith = (rows, start) =>
    JSON.stringify(rows.slice(0, start.length)) === JSON.stringify(start);

  await fc.assert(
    fc.asyncProperty(edits, fc.boolean(), async (list, recomputesHashes) => {
      const forged = { ...original };
      for (const [table, edit, row, at] of list) {
        const rows = EDITS[edit](forged[table], row % forged[table].length, at);
        forged[table] = rows.map((one, index) => ({
          ...one,
          sequence: original[table][0].sequence + index,
        }));
      }
      if (recomputesHashes) forged.records = rehashed(forged.records);
      const isCutBack =
        startsWith(original.records, forged.records) && startsWith(original.inbox, forged.inbox);
      fc.pre(!isCutBack);
      rig.overwrite(forged);
      await expectRefused(rig);
      expect((await verifyExport(forged, { publicKeys })).ok).toBe(false);
    }),
    { seed: 1, numRuns: 300 },
  );

  rig.overwrite({ ...original, records: rehashed(original.records) });
  await rig.resume();
  expect(rig.paid).toEqual([250]);
});
