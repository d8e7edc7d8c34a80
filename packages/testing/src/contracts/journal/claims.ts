import assert from 'node:assert/strict';
import type { Claim, Journal } from '@tollgate/ports';
import { assertFails } from '../contract.ts';
import type { ContractCase } from '../contract.ts';
import { commit, EMPTY, entry, ONE, OTHER, record, seed } from './samples.ts';

const ENDINGS: Record<string, (claim: Claim) => Promise<unknown>> = {
  released: (claim) => claim.append(commit([], { release: true })),
  abandoned: (claim) => claim.abandon(),
  'ended by deleting its session': (claim) => claim.deleteSession(),
};

async function assertLost(claim: Claim, next: number): Promise<void> {
  await assertFails(claim.append(commit([next])), { code: 'claim_lost' });
  await assertFails(claim.append(commit([], { release: true })), { code: 'claim_lost' });
  await assertFails(claim.deleteSession(), { code: 'claim_lost' });
}

export const claimCases: readonly ContractCase<Journal>[] = [
  {
    name: 'refuses a second claim on a held session, and only on that session',
    async run(journal) {
      const claim = await journal.claim(ONE);
      await assertFails(journal.claim(ONE), { code: 'session_busy', retryable: false });
      const brief = journal.claim(ONE, { brief: true });
      await assertFails(brief, { code: 'session_busy', retryable: false });
      await seed(journal, OTHER);
      assert.equal(await claim.append(commit([1])), true);
    },
  },
  {
    name: 'tells others to retry only while the claim is a brief one',
    async run(journal) {
      const brief = await journal.claim(ONE, { brief: true });
      await assertFails(journal.claim(ONE), { code: 'session_busy', retryable: true });
      assert.equal(await brief.append(commit([1], { release: true })), true);
      await journal.claim(ONE);
      await assertFails(journal.claim(ONE), { code: 'session_busy', retryable: false });
    },
  },
  {
    name: 'grants one of several racing claims',
    async run(journal) {
      const attempts = Array.from({ length: 8 }, () => journal.claim(ONE));
      const outcomes = await Promise.allSettled(attempts);
      const losers = attempts.filter((_, index) => outcomes[index]?.status === 'rejected');
      assert.equal(losers.length, 7);
      for (const loser of losers) await assertFails(loser, { code: 'session_busy' });
    },
  },
  ...Object.entries(ENDINGS).map(([ending, end]): ContractCase<Journal> => ({
    name: `gives no more rights to a claim that was ${ending}`,
    async run(journal) {
      const stale = await journal.claim(ONE);
      await end(stale);
      await assertLost(stale, 1);

      const current = await journal.claim(ONE);
      assert.ok(current.epoch > stale.epoch, 'a later claim has a greater epoch');
      await current.append(commit([1]));
      await assertLost(stale, 2);
      await stale.abandon();
      await assertFails(journal.claim(ONE), { code: 'session_busy' });
      assert.equal(await current.append(commit([2])), true);
      assert.deepEqual((await journal.read(ONE)).records, [record(1), record(2)]);
    },
  })),
  ...Object.entries(ENDINGS).map(([ending, end]): ContractCase<Journal> => ({
    name: `keeps nothing of a session with no records whose claim was ${ending}`,
    async run(journal) {
      const claim = await journal.claim(ONE);
      assert.equal(await claim.append(commit([], { status: 'waiting', due: true })), true);
      await end(claim);
      assert.deepEqual(await journal.read(ONE), EMPTY);
      for (const filter of [{}, { status: 'waiting' }, { due: true }] as const)
        assert.deepEqual(await journal.list({ ...filter, limit: 10 }), []);
      await seed(journal, ONE);
    },
  })),
  {
    name: 'keeps the inbox and blobs of a session with no records when its claim ends',
    async run(journal) {
      await journal.blobs.put(ONE, 'key', Uint8Array.of(1));
      await (await journal.claim(ONE)).append(commit([], { release: true }));
      assert.equal((await journal.blobs.get(ONE, 'key'))?.length, 1);

      await journal.send(OTHER, entry(1));
      await (await journal.claim(OTHER)).append(commit([], { inboxRead: 1, release: true }));
      assert.equal(await journal.send(OTHER, entry(2)), true);
    },
  },
  {
    name: 'abandons a claim whatever the inbox holds, and keeps what was stored',
    async run(journal) {
      const claim = await journal.claim(ONE);
      await claim.append(commit([1]));
      await journal.send(ONE, entry(1));
      await claim.abandon();
      await claim.abandon();
      assert.deepEqual(await journal.read(ONE), { records: [record(1)], inbox: [entry(1)] });
      assert.deepEqual(await (await journal.claim(ONE)).inbox(), [entry(1)]);
    },
  },
  {
    name: 'deletes the records, inbox and blobs of one session, whose id can then start afresh',
    async run(journal) {
      for (const sessionId of [ONE, OTHER]) {
        await journal.send(sessionId, entry(1));
        await seed(journal, sessionId, { inboxRead: 1 });
        await journal.send(sessionId, entry(2));
        await journal.blobs.put(sessionId, 'key', Uint8Array.of(1));
      }
      await (await journal.claim(ONE)).deleteSession();

      assert.deepEqual(await journal.read(ONE), EMPTY);
      assert.equal(await journal.blobs.get(ONE, 'key'), undefined);
      const listed = (await journal.list({ limit: 10 })).map(({ sessionId }) => sessionId);
      assert.deepEqual(listed, [OTHER]);
      assert.deepEqual(await journal.read(OTHER), { records: [record(1)], inbox: [entry(2)] });
      assert.equal((await journal.blobs.get(OTHER, 'key'))?.length, 1);
      assert.equal(await journal.send(ONE, entry(1)), true);
      await seed(journal, ONE, { inboxRead: 1 });
    },
  },
  {
    name: 'never calls a running process gone, nor a holder that it cannot place',
    async run(journal) {
      const claim = await journal.claim(ONE);
      assert.notEqual(claim.holder, '');
      assert.equal(await journal.isGone(claim.holder), false);
      await claim.abandon();
      for (const holder of [claim.holder, '', 'a stranger', '999999999']) {
        assert.equal(await journal.isGone(holder), false);
      }
    },
  },
];
