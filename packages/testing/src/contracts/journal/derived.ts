import assert from 'node:assert/strict';
import type { IndexEntry, IndexUpdate, Journal, Leaf, LogAppend, Mark } from '@tollgate/ports';
import { SessionId } from '@tollgate/types';
import type { ContractCase } from '../contract.ts';
import { AWKWARD_TEXTS, commit, entry, ONE, OTHER, seed } from './samples.ts';

const HOLD = { at: 5, reason: "o'brien 😀", by: 'ops' };
const EVERY = { terms: [['all']], order: 'oldest', limit: 100 } as const;

const line = (key: string, ...terms: string[]): IndexEntry => ({
  key,
  time: 1000,
  terms: ['all', ...terms],
  body: `body of ${key}`,
});

function appendOf(
  revision: number,
  leaves: readonly Leaf[],
  nodes: LogAppend['nodes'] = [],
): LogAppend {
  return { revision, leaves, nodes, checkpoint: `note ${revision}\n\n— 😀\n`, edge: ['b', 'a'] };
}

export async function markOf({ index }: Journal, sessionId: SessionId): Promise<Mark> {
  const [mark] = await index.marks({ among: [sessionId], limit: 1 });
  assert.ok(mark, `${sessionId} has no mark`);
  return mark;
}

const putting = (mark: Mark, ...put: IndexEntry[]): IndexUpdate => ({ mark, remove: [], put });

const markedIds = async ({ index }: Journal): Promise<string[]> =>
  (await index.marks({ limit: 100 })).map(({ sessionId }) => sessionId);

const keysIn = async ({ index }: Journal): Promise<string[]> =>
  (await index.find(EVERY)).map(({ sessionId, key }) => `${sessionId} ${key}`);

/** Two sessions, each with an entry and a leaf. */
async function seedBoth(journal: Journal): Promise<void> {
  const updates: IndexUpdate[] = [];
  for (const id of [ONE, OTHER]) {
    await seed(journal, id);
    updates.push(putting(await markOf(journal, id), line('s', id)));
  }
  const leaves = [ONE, OTHER].map((id) => ({ body: `of ${id}`, sessionId: id, callId: 'c1' }));
  assert.equal(await journal.index.write(updates, appendOf(0, leaves)), true);
}

export const derivedCases: readonly ContractCase<Journal>[] = [
  {
    name: 'marks a session for each commit with records and each inbox entry, in order of id',
    async run(journal) {
      const { index } = journal;
      const [upper, unsent] = [SessionId.parse('Z'), SessionId.parse('unsent')];
      await (await journal.claim(unsent)).append(commit([]));
      await index.mark([unsent]);
      assert.equal(await index.countMarks(), 0);

      await journal.send(OTHER, entry(1));
      for (const id of [ONE, upper]) await seed(journal, id);
      assert.deepEqual(await markedIds(journal), [upper, ONE, OTHER]);
      assert.equal(await index.countMarks(), 3);
      const page = await index.marks({ after: upper, limit: 1 });
      assert.deepEqual(page, await index.marks({ among: [unsent, ONE], limit: 9 }));
      assert.deepEqual(await index.marks({ among: [ONE, upper], after: ONE, limit: 9 }), []);
    },
  },
  {
    name: 'removes a mark with its update, unless the session has changed since it was read',
    async run(journal) {
      const { index } = journal;
      const changes = [
        () => journal.send(ONE, entry(1)),
        async () => (await journal.claim(ONE)).append(commit([2], { inboxRead: 1, release: true })),
        () => index.mark([ONE]),
      ];
      await seed(journal, ONE);
      for (const change of changes) {
        const mark = await markOf(journal, ONE);
        await change();
        assert.equal(await index.write([putting(mark, line('s'))]), true);
        assert.notEqual((await markOf(journal, ONE)).ticket, mark.ticket);
      }
      await index.write([{ ...putting(await markOf(journal, ONE)), keepsMark: true }]);
      await index.write([putting(await markOf(journal, ONE))]);
      assert.deepEqual(await markedIds(journal), []);
      assert.deepEqual(await index.get(ONE, 's'), line('s'));
      assert.equal(await index.get(OTHER, 's'), undefined);
    },
  },
  {
    name: 'takes one of several racing updates of a session, and nothing of the others',
    async run(journal) {
      const { index, log } = journal;
      for (const id of [ONE, OTHER]) await seed(journal, id);
      const [one, other] = [await markOf(journal, ONE), await markOf(journal, OTHER)];
      const racing = ['a', 'b', 'c'].map((key) => index.write([putting(one, line(key))]));
      assert.deepEqual((await Promise.all(racing)).toSorted(), [false, false, true]);

      await index.mark([ONE]);
      const late = [putting(other, line('late')), putting(one, line('late'))];
      assert.equal(await index.write(late, appendOf(0, [{ body: 'late' }])), false);
      assert.equal((await keysIn(journal)).length, 1);
      assert.equal((await log.head()).size, 0);
      assert.deepEqual(await markOf(journal, OTHER), other);
    },
  },
  {
    name: 'takes one of several racing appends to the log, and nothing of the others',
    async run(journal) {
      const { index, log } = journal;
      const racing = ['a', 'b', 'c'].map((body) => index.write([], appendOf(0, [{ body }])));
      assert.deepEqual((await Promise.all(racing)).toSorted(), [false, false, true]);

      await seed(journal, ONE);
      const update = putting(await markOf(journal, ONE), line('s'));
      assert.equal(await index.write([update], appendOf(0, [{ body: 'late' }])), false);
      assert.deepEqual(await keysIn(journal), []);
      assert.deepEqual(await markedIds(journal), [ONE]);
      assert.equal((await log.leaves(0, 10)).length, 1);
    },
  },
  {
    name: 'keeps leaves, hashes, checkpoints and bodies exactly',
    async run(journal) {
      const { index, log } = journal;
      assert.deepEqual(await log.head(), { revision: 0, size: 0, edge: [], endedOrigins: [] });
      await seed(journal, ONE);
      const put = AWKWARD_TEXTS.map((body, place) => ({ ...line(`k${place}`), body }));
      const leaves = AWKWARD_TEXTS.map((body, place) => ({
        body,
        sessionId: ONE,
        ...(place > 0 && { callId: `c${place % 2}` }),
      }));
      const nodes = [4, 5].map((level) => ({ level, index: 2 ** 33, hash: `hash ${level}` }));
      await index.write([putting(await markOf(journal, ONE), ...put)], appendOf(0, leaves, nodes));
      await index.write([], appendOf(1, []));
      await index.write([], appendOf(2, [{ body: 'last' }]));

      const placed = leaves.map((leaf, position) => ({ ...leaf, position }));
      const size = placed.length + 1;
      const { checkpoint, edge } = appendOf(2, []);
      assert.deepEqual(await log.head(), { revision: 3, size, checkpoint, edge, endedOrigins: [] });
      assert.deepEqual(await log.leaves(1, 3), placed.slice(1, 3));
      assert.deepEqual(await log.leaves(size - 1, 99), [{ body: 'last', position: size - 1 }]);
      assert.deepEqual(await log.about(ONE), placed);
      assert.deepEqual(await log.about(ONE, ['c0', 'c9']), [placed[2], placed[4], placed[6]]);
      assert.deepEqual(await log.about(OTHER), []);
      const ids = [nodes[1], { level: 4, index: 0 }, nodes[0]].flatMap((id) => id ?? []);
      assert.deepEqual(await log.nodes(ids), ['hash 5', undefined, 'hash 4']);
      assert.deepEqual(
        (await index.find(EVERY)).map(({ body }) => body),
        AWKWARD_TEXTS,
      );
    },
  },
  {
    name: 'stores a hold only at the revision that was read, which no append then has',
    async run({ index, log }) {
      const change = { revision: 0, hold: HOLD, endedOrigins: ['old'] };
      assert.equal(await log.setHold(change), true);
      assert.equal(await log.setHold({ ...change, endedOrigins: [] }), false);
      assert.equal(await index.write([], appendOf(0, [])), false);
      assert.equal(await index.write([], appendOf(1, [])), true);
      const { revision, hold, endedOrigins } = await log.head();
      assert.deepEqual({ revision, hold, endedOrigins }, { ...change, revision: 2 });
    },
  },
  {
    name: 'says of each entry whether its session is held',
    async run(journal) {
      await seedBoth(journal);
      await journal.claim(OTHER);
      assert.deepEqual(await journal.index.find(EVERY), [
        { sessionId: ONE, key: 's', time: 1000, body: 'body of s', held: false },
        { sessionId: OTHER, key: 's', time: 1000, body: 'body of s', held: true },
      ]);
    },
  },
  {
    name: "deletes a session's entries and mark with it, appends, and takes its id off its leaves",
    async run(journal) {
      const { index, log } = journal;
      await seedBoth(journal);
      await index.mark([ONE]);
      const mark = await markOf(journal, ONE);
      const claim = await journal.claim(ONE);
      assert.equal(await claim.deleteSession(appendOf(0, [{ body: 'stale' }])), false);
      assert.equal((await journal.read(ONE)).records.length, 1);
      assert.equal((await keysIn(journal)).length, 2);

      assert.equal(await claim.deleteSession(appendOf(1, [{ body: 'deleted' }])), true);
      await journal.scrub();
      assert.deepEqual(await keysIn(journal), ['other s']);
      assert.equal(await index.count({ terms: [[ONE]] }), 0);
      assert.deepEqual(await markedIds(journal), []);
      assert.deepEqual(await log.about(ONE), []);
      assert.deepEqual(await log.leaves(0, 9), [
        { position: 0, body: 'of one' },
        { position: 1, body: 'of other', sessionId: OTHER, callId: 'c1' },
        { position: 2, body: 'deleted' },
      ]);

      // What was read of the old session must not be taken for a new one with its id.
      await seed(journal, ONE);
      assert.equal(await index.write([putting(mark, line('s'))]), false);
    },
  },
  {
    name: 'clears the index and marks every session anew, but keeps the log',
    async run(journal) {
      const { index, log } = journal;
      await seedBoth(journal);
      await index.mark([ONE]);
      const before = await markOf(journal, ONE);
      await index.clear();
      assert.deepEqual(await keysIn(journal), []);
      assert.deepEqual(await markedIds(journal), [ONE, OTHER]);
      assert.equal(await index.write([putting(before, line('s'))]), false);
      assert.equal((await log.about(ONE)).length, 1);
      assert.equal(await index.write([putting(await markOf(journal, ONE), line('s'))]), true);
      assert.deepEqual(await keysIn(journal), ['one s']);
    },
  },
];
