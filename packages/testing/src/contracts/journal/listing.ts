import assert from 'node:assert/strict';
import type { Journal } from '@tollgate/ports';
import { SessionId } from '@tollgate/types';
import type { ContractCase } from '../contract.ts';
import { commit, entry, ONE, OTHER, seed } from './samples.ts';

async function listIds(journal: Journal, query: Parameters<Journal['list']>[0]): Promise<string[]> {
  return (await journal.list(query)).map(({ sessionId }) => sessionId);
}

export const listingCases: readonly ContractCase<Journal>[] = [
  {
    name: 'lists only sessions that have records',
    async run(journal) {
      await journal.send(ONE, entry(1));
      await journal.blobs.put(ONE, 'key', Uint8Array.of(1));
      await (await journal.claim(OTHER)).append(commit([]));
      assert.deepEqual(await journal.list({ limit: 10 }), []);
      assert.deepEqual(await journal.list({ status: 'active', limit: 10 }), []);
    },
  },
  {
    name: 'lists the status of the last commit, and whether the session is held',
    async run(journal) {
      const claim = await journal.claim(ONE);
      await claim.append(commit([1]));
      await claim.append(commit([2]));
      assert.deepEqual(await journal.list({ limit: 10 }), [
        { sessionId: ONE, status: 'active', held: true },
      ]);
      await claim.append(commit([], { status: 'waiting', release: true }));
      await journal.send(ONE, entry(1));
      assert.deepEqual(await journal.list({ limit: 10 }), [
        { sessionId: ONE, status: 'waiting', held: false },
      ]);
    },
  },
  {
    name: 'pages through sessions in order of id, whatever the locale',
    async run(journal) {
      for (const id of ['b', 'a9', 'Z', 'a10', 'a-b']) await seed(journal, SessionId.parse(id));
      const page = (after: string): Promise<string[]> =>
        listIds(journal, { after: SessionId.parse(after), limit: 2 });
      assert.deepEqual(await listIds(journal, { limit: 2 }), ['Z', 'a-b']);
      assert.deepEqual(await page('a-b'), ['a10', 'a9']);
      assert.deepEqual(await page('a9'), ['b']);
      assert.deepEqual(await page('b'), []);
      assert.deepEqual(await page('a5'), ['a9', 'b']);
    },
  },
  {
    name: 'lists as due what its last commit called so, and what has an unread inbox',
    async run(journal) {
      const [idle, sent] = [SessionId.parse('idle'), SessionId.parse('sent')];
      for (const id of [idle, sent]) await seed(journal, id, { status: 'waiting' });
      for (const id of [ONE, OTHER]) await seed(journal, id, { due: true });
      await journal.send(sent, entry(1));
      assert.deepEqual(await listIds(journal, { due: true, limit: 10 }), [ONE, OTHER, sent]);
      assert.deepEqual(await listIds(journal, { due: true, after: ONE, limit: 1 }), [OTHER]);
      assert.deepEqual(await listIds(journal, { due: true, status: 'waiting', limit: 1 }), [sent]);

      await (await journal.claim(ONE)).append(commit([2]));
      await (await journal.claim(sent)).append(commit([2], { inboxRead: 1 }));
      assert.deepEqual(await listIds(journal, { due: true, limit: 10 }), [OTHER]);
    },
  },
  {
    name: 'lists a session as due from its time on, and only to one who gives the time',
    async run(journal) {
      const [both, never] = [SessionId.parse('both'), SessionId.parse('never')];
      await seed(journal, ONE, { dueAt: 2000, status: 'waiting' });
      await seed(journal, OTHER, { dueAt: 1000 });
      await seed(journal, both, { dueAt: 1000, due: true });
      await seed(journal, never);
      await (await journal.claim(SessionId.parse('empty'))).append(commit([], { dueAt: 1 }));
      const dueBy = (now?: number, query = {}): Promise<string[]> =>
        listIds(journal, { due: true, now, limit: 10, ...query });
      assert.deepEqual(await dueBy(undefined), [both]);
      assert.deepEqual(await dueBy(999), [both]);
      assert.deepEqual(await dueBy(1000), [both, OTHER]);
      assert.deepEqual(await dueBy(2000), [both, ONE, OTHER]);
      assert.deepEqual(await dueBy(2000, { limit: 2 }), [both, ONE]);
      assert.deepEqual(await dueBy(2000, { after: both, limit: 1 }), [ONE]);
      assert.deepEqual(await dueBy(2000, { status: 'waiting', limit: 1 }), [ONE]);
      assert.deepEqual(await listIds(journal, { now: 0, limit: 10 }), [both, never, ONE, OTHER]);
    },
  },
  {
    name: 'keeps only the time of the last commit, whether or not that has records',
    async run(journal) {
      const claim = await journal.claim(ONE);
      const isDueBy = async (now: number): Promise<boolean> =>
        (await journal.list({ due: true, now, limit: 1 })).length === 1;
      for (const [sequences, dueAt] of [
        [[1], 10],
        [[2], 20],
        [[3], undefined],
        [[], 10],
        [[], 20],
        [[], undefined],
        [[4], 10],
      ] as const) {
        await claim.append(commit(sequences, { dueAt }));
        assert.deepEqual([await isDueBy(10), await isDueBy(20)], [dueAt === 10, !!dueAt]);
      }
      await journal.send(ONE, entry(1));
      assert.equal(await claim.append(commit([5], { release: true })), false);
      await claim.append(commit([5], { inboxRead: 1, dueAt: 10 }));
      await claim.deleteSession();
      await seed(journal, ONE);
      assert.equal(await isDueBy(20), false);
    },
  },
  {
    name: 'compares the times of an odd clock exactly',
    async run(journal) {
      const claim = await journal.claim(ONE);
      const times = [
        -1e300,
        -1,
        0,
        0.25,
        1.8e12,
        1.8e12 + 0.001,
        2 ** 53,
        2 ** 64,
        1e300,
        Infinity,
      ];
      for (const [index, dueAt] of times.entries()) {
        await claim.append(commit([index + 1], { dueAt }));
        const dueBy = (now = -Infinity): Promise<string[]> =>
          listIds(journal, { due: true, now, limit: 1 });
        assert.deepEqual([await dueBy(times[index - 1]), await dueBy(dueAt)], [[], [ONE]]);
      }
    },
  },
  {
    name: 'filters by status before it applies the limit',
    async run(journal) {
      const statuses = ['idle', 'waiting', 'active', 'waiting', 'waiting'] as const;
      for (const [index, status] of statuses.entries()) {
        await seed(journal, SessionId.parse(`s${index}`), { status });
      }
      const after = SessionId.parse('s3');
      assert.deepEqual(await listIds(journal, { status: 'waiting', limit: 2 }), ['s1', 's3']);
      assert.deepEqual(await listIds(journal, { status: 'waiting', after, limit: 2 }), ['s4']);
      assert.deepEqual(await listIds(journal, { status: 'active', limit: 2 }), ['s2']);
    },
  },
];
