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
