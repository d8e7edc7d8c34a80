import {
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { SessionId } from '@tollgate/types';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startChild } from './processes.ts';
import { commit, connect, entry, newPath, ONE, open } from './scratch.ts';

const sessionIds = (count) => Array.from({ length: count }, (_, n) => SessionId.parse(`s${n}`));

function allBytes(path) {
  const folder = dirname(path);
  return Buffer.concat(readdirSync(folder).map((name) => readFileSync(join(folder, name))));
}

/** A frame of the log ends a transaction if it records the database's size. */
function transactionsInLog(path) {
  const log = readFileSync(`${path}-wal`);
  const frameBytes = 24 + log.readUInt32BE(8);
  let count = 0;
  for (let at = 32; at < log.length; at += frameBytes) if (log.readUInt32BE(at + 4) > 0) count++;
  return count;
}

test('creates its folders and files for their owner alone', async () => {
  const folder = join(dirname(newPath()), 'state', 'tollgate ?#%');
  await open(join(folder, 'journal.db')).send(ONE, entry(1));
  const modeOf = (path) => statSync(path).mode & 0o777;
  expect([modeOf(dirname(folder)), modeOf(folder)]).toEqual([0o700, 0o700]);
  expect(readdirSync(folder).map((name) => [name, modeOf(join(folder, name))])).toEqual(
    ['.gitignore', ...['', '-shm', '-wal', '.key'].map((ending) => `journal.db${ending}`)].map(
      (name) => [name, 0o600],
    ),
  );
});

test('closing stores pending writes and frees claims, even those still being taken', async () => {
  const path = newPath();
  const first = open(path);
  const claim = await first.claim(ONE);
  const [late] = sessionIds(1);
  const pending = Promise.all([claim.append(commit(1)), first.claim(late)]);
  await first.close();
  await pending;
  expect(statSync(`${path}-wal`, { throwIfNoEntry: false })?.size ?? 0).toBe(0);

  const second = open(path);
  expect((await second.read(ONE)).records).toEqual(commit(1).records);
  expect((await second.claim(ONE)).epoch).toBeGreaterThan(claim.epoch);
  await second.claim(late);
});

test('writes of one turn share one transaction, refused and failing ones among them', async () => {
  const path = newPath();
  const journal = open(path);
  const [stray, ...claims] = await Promise.all(sessionIds(50).map((id) => journal.claim(id)));
  const before = transactionsInLog(path);
  await Promise.all([
    expect(stray.append(commit(7))).rejects.toMatchObject({ code: 'sequence_conflict' }),
    expect(journal.send(ONE, entry(7))).resolves.toBe(false),
    ...claims.map((claim) => claim.append(commit(1))),
  ]);
  expect(transactionsInLog(path) - before).toBe(1);
  expect(await journal.list({ limit: Infinity })).toHaveLength(49);
});

test('a write that breaks halfway leaves nothing, and spoils no other', async () => {
  const journal = open();
  const [broken, sound] = await Promise.all(sessionIds(2).map((id) => journal.claim(id)));
  const records = [...commit(1).records, { sequence: 2, body: '', hash: null }];
  const outcomes = await Promise.allSettled([
    sound.append(commit(1)),
    broken.append({ ...commit(1), records }),
    sound.append(commit(2)),
  ]);
  expect(outcomes).toMatchObject([
    { value: true },
    { reason: { code: 'journal_failed', commit: 'not_committed' } },
    { value: true },
  ]);
  expect(await journal.list({ limit: 2 })).toMatchObject([{ sessionId: 's1' }]);
});

test.each(['a\0b', 'half \ud83d'])('refuses %j rather than store it changed', async (text) => {
  const journal = open();
  const claim = await journal.claim(ONE);
  const refused = { code: 'text_not_storable' };
  await expect(claim.append(commit(1, text))).rejects.toMatchObject(refused);
  await expect(journal.send(ONE, entry(1, text))).rejects.toMatchObject(refused);
  await expect(journal.blobs.put(ONE, text, Uint8Array.of(1))).rejects.toMatchObject(refused);
});

test('a watcher hears at once from a sender in its own process, on that file only', async () => {
  const path = newPath();
  const [sender, unrelated] = [open(path), open()];
  const listener = vi.fn();
  (await open(path).claim(ONE)).watch(listener);
  await unrelated.send(ONE, entry(1));
  await nextTurn();
  expect(listener).not.toHaveBeenCalled();
  await sender.send(ONE, entry(1));
  expect(listener).toHaveBeenCalledOnce();
});

test('a claim that was renewed by another clock, as before a reboot, expires', async () => {
  const path = newPath();
  const journal = open(path);
  const insert = connect(path).prepare("INSERT INTO claims VALUES (7, 'one', 'elsewhere', 0, ?)");
  insert.run(Date.now() + 3_600_000);
  expect((await journal.claim(ONE)).epoch).toBe(8);
});

test('cleared blobs leave no copy in any file, however their rows were shuffled', async () => {
  const path = newPath();
  const journal = open(path);
  const ids = sessionIds(24);
  const secretOf = (id) => `<secret of ${id}>`;
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const puts = Array.from({ length: 1500 }, () => {
    const id = ids[random(ids.length)];
    const bytes = Buffer.from(secretOf(id).repeat(1 + random(random(20) ? 40 : 2000)));
    return journal.blobs.put(id, `key ${random(40)}`, bytes);
  });
  await Promise.all(puts);
  for (const id of ids) {
    expect(allBytes(path).includes(secretOf(id))).toBe(true);
    await journal.blobs.clear(id);
    expect(allBytes(path).includes(secretOf(id))).toBe(false);
  }
});

test('a deleted session leaves neither its id nor its contents in the files', async () => {
  const path = newPath();
  const journal = open(path);
  const id = SessionId.parse('private-id');
  const claim = await journal.claim(id);
  await claim.append(commit(1, 'private record'));
  await journal.send(id, entry(1, 'private entry'));
  await journal.blobs.put(id, 'private key', Buffer.from('private bytes'));
  await journal.send(ONE, entry(1, 'kept entry'));
  await claim.deleteSession();
  expect(allBytes(path).includes('private')).toBe(false);
  expect(allBytes(path).includes('kept entry')).toBe(true);
});

/** Interleaves the records of 24 sessions, of which the first 20 are private. */
async function interleave(journal) {
  const ids = Array.from({ length: 24 }, (_, n) => `${n < 20 ? 'private' : 'kept'}-${n}`);
  const claims = await Promise.all(ids.map((id) => journal.claim(id)));
  const bodies = ids.map(() => []);
  let seed = 1;
  const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
  const appends = Array.from({ length: 3000 }, () => {
    const n = random(ids.length);
    const body = `<${n < 20 ? 'private' : 'kept'}>`.repeat(1 + random(random(20) ? 100 : 3000));
    return claims[n].append(commit(bodies[n].push(body), body));
  });
  await Promise.all(appends);
  return { ids, claims, bodies };
}

async function expectKept(path, { ids, bodies }) {
  const journal = open(path);
  for (const n of [20, 21, 22, 23]) {
    expect((await journal.read(ids[n])).records.map(({ body }) => body)).toEqual(bodies[n]);
  }
  expect(connect(path).prepare('PRAGMA integrity_check').all()).toEqual([
    { integrity_check: 'ok' },
  ]);
}

describe('deleted sessions leave no fragment, however their rows were moved', () => {
  const hasFragment = (path) => allBytes(path).includes('private');

  test('a minute later', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    const path = newPath();
    const made = await interleave(open(path));
    await made.claims[0].deleteSession();
    while (vi.getTimerCount() === 0) await nextTurn();
    for (const claim of made.claims.slice(1, 20)) await claim.deleteSession();
    expect(hasFragment(path)).toBe(true);
    vi.advanceTimersByTime(60_000);
    await vi.waitFor(() => expect(hasFragment(path)).toBe(false), 60_000);
    await expectKept(path, made);
  });

  test('once a process has ended by itself, without closing the journal', async () => {
    const path = newPath();
    const journal = open(path);
    const made = await interleave(journal);
    await journal.close();
    const child = await startChild();
    await child.call('open', path);
    for (const id of made.ids.slice(0, 20)) {
      await child.call('claim', id);
      await child.call('deleteSession');
    }
    child.process.disconnect();
    expect(await child.exited).toEqual([0, null]);
    expect(hasFragment(path)).toBe(false);
  });

  test.for([
    ['of over 64 MiB', 'CREATE TABLE ballast AS SELECT randomblob(70 * 1024 * 1024)'],
    ['that someone has given pointer maps', 'PRAGMA auto_vacuum = INCREMENTAL; VACUUM'],
  ])('once a journal %s is closed', async ([, sql]) => {
    const path = newPath();
    const journal = open(path);
    connect(path).exec(sql);
    const made = await interleave(journal);
    for (const claim of made.claims.slice(0, 20)) await claim.deleteSession();
    await journal.close();
    expect(hasFragment(path)).toBe(false);
    await expectKept(path, made);
  });
});

describe('removing leftovers changes no other file', () => {
  test('that takes the number of a descriptor which the application had on the journal', async () => {
    const path = newPath();
    const descriptor = openSync(path, 'w+');
    const journal = open(path);
    const { claims } = await interleave(journal);
    connect(path).exec('PRAGMA wal_checkpoint(TRUNCATE)');
    const bytes = readFileSync(path);
    writeFileSync(`${path}.copy`, bytes);
    await claims[0].deleteSession();
    closeSync(descriptor);
    const other = openSync(`${path}.copy`, 'r+');
    await journal.close();
    closeSync(other);
    expect(readFileSync(`${path}.copy`).equals(bytes)).toBe(true);
  });

  test("that has taken the journal's place", async () => {
    const path = newPath();
    const journal = open(path);
    const { claims } = await interleave(journal);
    connect(path).exec('PRAGMA wal_checkpoint(TRUNCATE)');
    const bytes = readFileSync(path);
    renameSync(path, `${path}.old`);
    writeFileSync(path, bytes);
    const other = openSync(path, 'r+');
    await claims[0].deleteSession();
    await journal.close();
    closeSync(other);
    expect(readFileSync(path).equals(bytes)).toBe(true);
  });
});
