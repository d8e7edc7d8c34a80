// These test `@tollgate/testing`, from here because it cannot depend on a journal to wrap.
import { faultyJournal, journalContract } from '@tollgate/testing';
import { describe, expect, test } from 'vitest';
import { memoryJournal } from '../../src/index.ts';

const COMMIT = {
  records: [{ sequence: 1, body: '{"type":"call_started"}', hash: 'hash' }],
  status: 'active',
  time: 1,
  inboxRead: 0,
};

describe('with no fault, it is a journal like any other', () => {
  for (const { name, run } of journalContract)
    test(name, () => run(faultyJournal(memoryJournal())));
});

test.each([
  ['fail', { code: 'write_failed', commit: 'not_committed' }, 0, false],
  ['lose_reply', { code: 'reply_lost', commit: 'unknown' }, 1, false],
  ['crash_before', { code: 'process_crashed' }, 0, true],
  ['crash_after', { code: 'process_crashed' }, 1, true],
])('%s stores, frees and reports what it should', async (fault, failure, stored, crashed) => {
  const shared = memoryJournal();
  const journal = faultyJournal(shared, ({ events }) =>
    events.includes('call_started') ? fault : undefined,
  );
  const claim = await journal.claim('one');
  await expect(claim.append(COMMIT)).rejects.toMatchObject(failure);

  const other = faultyJournal(shared);
  expect((await other.read('one')).records).toHaveLength(stored);
  expect(journal.crashed).toBe(crashed);
  expect(await other.isGone(claim.holder)).toBe(crashed);
  expect(
    await other.claim('one').then(
      () => 'free',
      ({ code }) => code,
    ),
  ).toBe(crashed ? 'free' : 'session_busy');
});

test('describes each write, and no read', async () => {
  const writes = [];
  const journal = faultyJournal(memoryJournal(), (write) => void writes.push(write));
  const claim = await journal.claim('one');
  await claim.append(COMMIT);
  await journal.read('one');
  await journal.send('one', { sequence: 1, body: '{"type":"cancel_requested"}', seal: {} });
  await journal.blobs.put('one', 'key', Uint8Array.of(1));
  await claim.deleteSession();
  expect(writes.map(({ number, kind, events }) => [number, kind, ...events])).toEqual([
    [1, 'claim'],
    [2, 'append', 'call_started'],
    [3, 'send', 'cancel_requested'],
    [4, 'blob'],
    [5, 'delete'],
  ]);
});

test('a crash frees a claim that was on its way, and leaves other processes alone', async () => {
  const shared = memoryJournal();
  const [journal, other] = [faultyJournal(shared), faultyJournal(shared)];
  const bystander = await other.claim('other');
  const claiming = expect(journal.claim('one')).rejects.toMatchObject({ code: 'process_crashed' });
  await journal.crash();
  await claiming;

  await expect(journal.read('one')).rejects.toMatchObject({ code: 'process_crashed' });
  expect(await (await other.claim('one')).append(COMMIT)).toBe(true);
  expect(await other.isGone(bystander.holder)).toBe(false);
});

test('a holder whose claims expire is fenced, and is not gone', async () => {
  const shared = memoryJournal();
  const [journal, other] = [faultyJournal(shared), faultyJournal(shared)];
  const claim = await journal.claim('one');
  await journal.expireClaims();
  await other.claim('one');
  await expect(claim.append(COMMIT)).rejects.toMatchObject({ code: 'claim_lost' });
  expect(await other.isGone(claim.holder)).toBe(false);
});
