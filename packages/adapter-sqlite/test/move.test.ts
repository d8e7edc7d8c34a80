import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { backUpJournal, restoreJournal, sqliteJournal } from '../src/index.ts';
import { moveSessions } from '../src/internal.ts';
import { charge, commit, newPath } from './scratch.ts';

const seal = { keyId: 'k', signature: 's' };
const EMPTY = { records: [], inbox: [] };

function journals() {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-move-'));
  const [from, to] = ['from.db', 'to.db'].map((name) => join(folder, name));
  const [source, target] = [sqliteJournal(from), sqliteJournal(to)];
  onTestFinished(async () => {
    await Promise.all([source.close(), target.close()]);
    rmSync(folder, { recursive: true });
  });
  return { from, source, target, move: (...groups) => moveSessions(from, to, groups) };
}

async function store(journal, sessionId, hash = 'h', release = true) {
  const records = [{ sequence: 1, body: '{}', hash, seal }];
  const claim = await journal.claim(sessionId);
  await claim.append({ records, status: 'waiting', time: 5, inboxRead: 0, release });
}

test('a session moves with its inbox, its blobs and its status, and its key is trusted', async () => {
  const { source, target, move } = journals();
  await Promise.all([store(source, 'a'), store(source, 'other')]);
  await source.send('a', { sequence: 1, body: '{}', seal });
  await source.blobs.put('a', 'image', new Uint8Array([1]));
  const [stored, listed] = [await source.read('a'), await source.list({ due: true, limit: 9 })];

  expect(await move(['a'])).toEqual([undefined]);
  expect([await target.read('a'), await target.list({ limit: 9 })]).toEqual([stored, listed]);
  expect(await target.blobs.get('a', 'image')).toEqual(new Uint8Array([1]));
  expect([await source.read('a'), await source.blobs.get('a', 'image')]).toEqual([
    EMPTY,
    undefined,
  ]);
  expect(await target.signer.publicKeys()).toContain((await source.signer.publicKeys())[0]);
});

test('the time at which a session is due survives a move, a backup and a restore', async () => {
  const { from, source, target, move } = journals();
  const records = [
    { sequence: 1, body: '{}', hash: 'h', seal: { ...seal, keyId: source.signer.keyId } },
  ];
  const claim = await source.claim('a');
  await claim.append({
    records,
    status: 'waiting',
    time: 5,
    inboxRead: 0,
    release: true,
    dueAt: 7.5,
  });
  const countsDue = (journal) =>
    Promise.all(
      [7, 8].map(async (now) => (await journal.list({ due: true, now, limit: 9 })).length),
    );
  const backup = newPath();
  await backUpJournal(from, backup);
  await move(['a']);
  expect(await countsDue(target)).toEqual([0, 1]);
  expect(await countsDue(source)).toEqual([0, 0]);
  await restoreJournal(from, backup);
  expect(await countsDue(source)).toEqual([0, 1]);
});

test('a moved session leaves no entry, mark, message or byte behind', async () => {
  const { from, source, move } = journals();
  await Promise.all([store(source, 'private', 'private'), store(source, 'stays')]);
  const marks = await source.index.marks({ limit: 9 });
  const entryOf = (body) => ({ key: 'k', time: 1, terms: ['all', body], body });
  await source.outbox.subscribe({ name: 'chat', types: ['ended'], since: 0, lapsesAt: 9 });
  const announcementOf = (body) => ({
    messages: [{ id: body, type: 'ended', sequence: 1, time: 1, body }],
    queuedAt: 1,
  });
  await source.index.write(
    marks.map((mark) => ({
      mark,
      remove: [],
      put: [entryOf(mark.sessionId)],
      announcement: announcementOf(mark.sessionId),
    })),
  );
  await move(['private']);
  expect(await source.outbox.backlogs()).toMatchObject([{ count: 1 }]);
  const found = await source.index.find({ terms: [['all']], order: 'newest', limit: 9 });
  expect([found.map(({ body }) => body), await source.index.countMarks()]).toEqual([['stays'], 0]);
  for (const ending of ['', '-wal'])
    expect(readFileSync(from + ending).includes('private')).toBe(false);
});

test('charges stay where they were made, without the id of a session that has moved', async () => {
  const { source, move } = journals();
  await (await source.claim('a')).append({ ...commit(1), charges: [charge('a')], release: true });
  await move(['a']);
  const [total] = await source.totals.list({ tenant: 'acme', rule: 'refunds', since: 0, limit: 1 });
  expect([total.sum, total.sessionId]).toEqual([1n, undefined]);
});

test('keys go with their session, spent keys too, and none is free again', async () => {
  const { source, target, move } = journals();
  const keys = ['a', 'b', 'c', 'd'].map((digit) => digit.repeat(64));
  const ids = ['moved', 'deleted', 'stays', 'moved'];
  await Promise.all(['moved', 'stays'].map((id) => store(source, id)));
  await Promise.all(keys.map((key, index) => source.bindKey(key, ids[index])));
  await (await source.claim('deleted')).deleteSession();
  await target.bindKey(keys[3], 'its-own');

  expect(await move(['moved'])).toEqual([undefined]);
  const answersOf = (journal) => Promise.all(keys.map((key) => journal.bindKey(key, 'new')));
  expect(await answersOf(target)).toEqual(['moved', undefined, 'new', 'its-own']);
  expect(await answersOf(source)).toEqual([undefined, undefined, 'stays', undefined]);
});

test('a group stays whole if one of it is being run, or its id is taken', async () => {
  const { source, target, move } = journals();
  await Promise.all(['a', 'b', 'taken'].map((id) => store(source, id)));
  await Promise.all([store(source, 'held', 'h', false), store(target, 'taken', 'another')]);
  expect(await move(['a', 'held'], ['b', 'taken'])).toEqual(['running', 'id_taken']);
  expect(await source.list({ limit: 9 })).toHaveLength(4);
  expect(await target.list({ limit: 9 })).toHaveLength(1);
});

test('a session that a crash left in both journals is removed from the first', async () => {
  const { source, target, move } = journals();
  await Promise.all([store(source, 'a'), store(target, 'a')]);
  expect(await move(['a'])).toEqual([undefined]);
  expect([await source.read('a'), (await target.read('a')).records.length]).toEqual([EMPTY, 1]);
});
