import assert from 'node:assert/strict';
import type { Journal } from '@tollgate/ports';
import { SessionId } from '@tollgate/types';
import { assertFails, eventually } from '../contract.ts';
import type { ContractCase } from '../contract.ts';
import { AWKWARD_TEXTS, commit, EMPTY, entry, ONE, OTHER, record, seed } from './samples.ts';

export const recordCases: readonly ContractCase<Journal>[] = [
  {
    name: 'reads an unknown session as an empty one',
    async run(journal) {
      assert.deepEqual(await journal.read(ONE), EMPTY);
    },
  },
  {
    name: 'reads only the records after a sequence',
    async run(journal) {
      await (await journal.claim(ONE)).append(commit([1, 2, 3]));
      assert.deepEqual((await journal.read(ONE, 1)).records, [record(2), record(3)]);
      assert.deepEqual((await journal.read(ONE, 3)).records, []);
    },
  },
  {
    name: "tells a session's watchers its last sequence, until they stop",
    async run(journal) {
      const heard = { kept: 0, stopped: 0, other: 0 };
      const stops = [
        journal.watch(ONE, (sequence) => (heard.stopped = sequence)),
        journal.watch(OTHER, (sequence) => (heard.other = sequence)),
        journal.watch(ONE, (sequence) => (heard.kept = sequence)),
      ];
      const claim = await journal.claim(ONE);
      await claim.append(commit([1, 2]));
      await eventually(() => heard.kept === 2 && heard.stopped === 2);
      stops[0]?.();
      await claim.append(commit([3]));
      await eventually(() => heard.kept === 3);
      assert.deepEqual(heard, { kept: 3, stopped: 2, other: 0 });
      for (const stop of stops) stop();
    },
  },
  {
    name: 'returns records in order, with a seal only where one was given',
    async run(journal) {
      const claim = await journal.claim(ONE);
      const seal = { keyId: 'key', signature: 'signature' };
      const records = Array.from({ length: 12 }, (_, index) =>
        index % 6 === 5 ? { ...record(index + 1), seal } : record(index + 1),
      );
      assert.equal(await claim.append(commit([], { records: records.slice(0, 6) })), true);
      assert.equal(await claim.append(commit([], { records: records.slice(6) })), true);
      assert.deepEqual(await journal.read(ONE), { records, inbox: [] });
    },
  },
  {
    name: 'keeps any text exactly, in records and in the inbox',
    async run(journal) {
      const records = AWKWARD_TEXTS.map((text, index) => record(index + 1, text));
      const inbox = AWKWARD_TEXTS.map((text, index) => entry(index + 1, text));
      await seed(journal, ONE, { records });
      for (const sent of inbox) await journal.send(ONE, sent);
      assert.deepEqual(await journal.read(ONE), { records, inbox });
    },
  },
  {
    name: 'keeps apart sessions whose ids look alike',
    async run(journal) {
      const ids = ['a', 'A', 'a%', 'a_', "a'", '1', '01', 'é', 'e\u0301', '😀', '__proto__'];
      for (const id of ids) await seed(journal, SessionId.parse(id), { records: [record(1, id)] });
      for (const id of ids) {
        assert.deepEqual((await journal.read(SessionId.parse(id))).records, [record(1, id)]);
      }
    },
  },
  {
    name: 'writes nothing of a commit that does not continue the sequence',
    async run(journal) {
      const claim = await journal.claim(ONE);
      await assertFails(claim.append(commit([0])), { code: 'sequence_conflict' });
      await assertFails(claim.append(commit([2])), { code: 'sequence_conflict' });
      await claim.append(commit([1]));
      await journal.send(ONE, entry(1));
      for (const sequences of [[1], [3], [2, 4], [2, 2], [3, 2]]) {
        const broken = commit(sequences, { inboxRead: 1, status: 'idle', release: true });
        await assertFails(claim.append(broken), { code: 'sequence_conflict' });
      }
      assert.deepEqual(await journal.read(ONE), { records: [record(1)], inbox: [entry(1)] });
      assert.equal((await journal.list({ limit: 1 }))[0]?.status, 'active');
      assert.equal(await claim.append(commit([2])), true);
    },
  },
  {
    name: 'does not let a failing or refused write spoil those made beside it',
    async run(journal) {
      const [failing, refused, sound] = await Promise.all([
        journal.claim(SessionId.parse('failing')),
        journal.claim(OTHER),
        journal.claim(ONE),
      ]);
      await journal.send(OTHER, entry(1));
      const outcomes = await Promise.all([
        journal.send(ONE, entry(1)),
        assertFails(failing.append(commit([1, 3])), { code: 'sequence_conflict' }),
        refused.append(commit([1], { release: true })),
        sound.append(commit([1])),
      ]);
      assert.deepEqual(outcomes, [true, undefined, false, true]);
      assert.deepEqual(await journal.read(ONE), { records: [record(1)], inbox: [entry(1)] });
      assert.equal((await journal.list({ limit: 10 })).length, 1);
    },
  },
  {
    name: 'leaves what it has returned unchanged by later writes',
    async run(journal) {
      const claim = await journal.claim(ONE);
      await claim.append(commit([1]));
      await journal.send(ONE, entry(1));
      const [stored, inbox] = [await journal.read(ONE), await claim.inbox()];
      await journal.send(ONE, entry(2));
      await claim.append(commit([2], { inboxRead: 1 }));
      assert.deepEqual(stored, { records: [record(1)], inbox: [entry(1)] });
      assert.deepEqual(inbox, [entry(1)]);
    },
  },
  {
    name: 'reads records and inbox as of one moment',
    async run(journal) {
      const total = 20;
      for (let next = 1; next <= total; next++) await journal.send(ONE, entry(next));
      const claim = await journal.claim(ONE);
      for (let next = 1; next <= total; next++) {
        const [before, , after] = await Promise.all([
          journal.read(ONE),
          claim.append(commit([next], { inboxRead: next })),
          journal.read(ONE),
        ]);
        assert.equal(before.records.length + before.inbox.length, total);
        assert.equal(after.records.length + after.inbox.length, total);
      }
    },
  },
];
