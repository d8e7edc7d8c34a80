import assert from 'node:assert/strict';
import type { Journal } from '@tollgate/ports';
import { eventually } from '../contract.ts';
import type { ContractCase } from '../contract.ts';
import { commit, entry, ONE, OTHER, record, seed } from './samples.ts';

export const inboxCases: readonly ContractCase<Journal>[] = [
  {
    name: 'accepts only the next inbox sequence, even for a session with no records',
    async run(journal) {
      const accepted = [];
      for (const sequence of [0, 2, 1, 1, 3, 2]) {
        accepted.push(await journal.send(ONE, entry(sequence)));
      }
      assert.deepEqual(accepted, [false, false, true, false, false, true]);
      assert.deepEqual(await journal.read(ONE), { records: [], inbox: [entry(1), entry(2)] });
      assert.equal(await journal.send(OTHER, entry(1)), true);
    },
  },
  {
    name: 'stores the entry of exactly one racing sender',
    async run(journal) {
      const entries = Array.from({ length: 8 }, (_, sender) => entry(1, `from ${sender}`));
      const accepted = await Promise.all(entries.map((sent) => journal.send(ONE, sent)));
      const winners = entries.filter((_, sender) => accepted[sender]);
      assert.equal(winners.length, 1);
      assert.deepEqual((await journal.read(ONE)).inbox, winners);
    },
  },
  {
    name: 'removes the entries that a commit has read, and never reuses their sequences',
    async run(journal) {
      const claim = await journal.claim(ONE);
      for (const sequence of [1, 2, 3]) await journal.send(ONE, entry(sequence));
      await journal.send(OTHER, entry(1));
      assert.deepEqual(await claim.inbox(), [entry(1), entry(2), entry(3)]);
      await claim.append(commit([], { inboxRead: 2 }));
      assert.deepEqual(await claim.inbox(), [entry(3)]);
      await claim.append(commit([1], { inboxRead: 3 }));
      await claim.append(commit([], { inboxRead: 0, release: true }));
      assert.deepEqual(await journal.read(ONE), { records: [record(1)], inbox: [] });
      assert.deepEqual((await journal.read(OTHER)).inbox, [entry(1)]);
      assert.equal(await journal.send(ONE, entry(1)), false);
      assert.equal(await journal.send(ONE, entry(3)), false);
      assert.equal(await journal.send(ONE, entry(4)), true);
    },
  },
  {
    name: 'writes nothing of a commit whose guard does not hold, and keeps the claim',
    async run(journal) {
      const claim = await journal.claim(ONE);
      const guards = [{ sessionId: ONE, inboxSequence: 0 }];
      assert.equal(await claim.append(commit([1], { guards })), true);
      await journal.send(ONE, entry(1));
      const refused = commit([2], { guards, inboxRead: 1, status: 'idle', time: 9, release: true });
      assert.equal(await claim.append(refused), false);
      assert.deepEqual(await journal.read(ONE), { records: [record(1)], inbox: [entry(1)] });
      assert.deepEqual(await journal.list({ limit: 1 }), [
        { sessionId: ONE, status: 'active', held: true },
      ]);
      const caughtUp = [{ sessionId: ONE, inboxSequence: 1 }];
      assert.equal(await claim.append(commit([2], { guards: caughtUp })), true);
    },
  },
  {
    name: "checks every guard, against another session's entries too, read or not",
    async run(journal) {
      const claim = await journal.claim(ONE);
      const append = (next: number, inboxSequence: number): Promise<unknown> => {
        const own = { sessionId: ONE, inboxSequence: 0 };
        return claim.append(commit([next], { guards: [own, { sessionId: OTHER, inboxSequence }] }));
      };
      assert.equal(await append(1, 0), true);
      await journal.send(OTHER, entry(1));
      assert.equal(await append(2, 0), false);
      await seed(journal, OTHER, { inboxRead: 1 });
      assert.equal(await append(2, 0), false);
      assert.equal(await append(2, 1), true);
      assert.equal(await append(3, 2), true);
    },
  },
  {
    name: 'refuses a release while entries are unread, but not an unguarded append',
    async run(journal) {
      const claim = await journal.claim(ONE);
      await journal.send(ONE, entry(1));
      await journal.send(ONE, entry(2));
      assert.equal(await claim.append(commit([1], { inboxRead: 1, release: true })), false);
      assert.deepEqual(await journal.read(ONE), { records: [], inbox: [entry(1), entry(2)] });
      assert.equal(await claim.append(commit([1], { inboxRead: 1 })), true);
      assert.equal(await claim.append(commit([2], { inboxRead: 2, release: true })), true);
    },
  },
  {
    name: 'calls each listener after each arrival',
    async run(journal) {
      const claim = await journal.claim(ONE);
      const heard = new Set<string>();
      claim.watch(() => heard.add('first'));
      claim.watch(() => heard.add('second'));
      for (const sequence of [1, 2]) {
        heard.clear();
        await journal.send(ONE, entry(sequence));
        await eventually(() => heard.size === 2);
        await claim.append(commit([sequence], { inboxRead: sequence }));
      }
    },
  },
  {
    name: 'calls no listener of an ended claim, or of another session',
    async run(journal) {
      const heard = new Set<string>();
      const released = await journal.claim(ONE);
      released.watch(() => heard.add('released'));
      await released.append(commit([], { release: true }));
      const abandoned = await journal.claim(ONE);
      abandoned.watch(() => heard.add('abandoned'));
      await abandoned.abandon();
      (await journal.claim(OTHER)).watch(() => heard.add('other'));
      (await journal.claim(ONE)).watch(() => heard.add('current'));
      await journal.send(ONE, entry(1));
      await eventually(() => heard.has('current'));
      assert.deepEqual([...heard], ['current']);
    },
  },
];
