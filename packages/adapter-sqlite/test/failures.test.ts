import { hash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sqliteJournal } from '../src/index.ts';
import { startChild } from './processes.ts';
import { commit, connect, entry, newPath, ONE, open, thrownBy } from './scratch.ts';

const failure = (code, advice) => ({
  name: 'PortFailure',
  code,
  commit: 'not_committed',
  message: expect.stringContaining(advice),
});

function expectRefusedUntouched(path, expected) {
  const folder = dirname(path);
  // The shared-memory index holds no data, and any reader rebuilds it.
  const contents = () =>
    fs
      .readdirSync(folder)
      .filter((name) => !name.endsWith('-shm'))
      .map((name) => [name, hash('sha256', fs.readFileSync(join(folder, name)))]);
  const before = contents();
  expect(thrownBy(() => sqliteJournal(path))).toMatchObject(expected);
  expect(contents()).toEqual(before);
}

describe('a file that is not ours to write is left untouched', () => {
  const notAJournal = failure('not_a_journal', 'is not a Tollgate journal');

  test.each(['\n', 'notes', 'notes\n'.repeat(1000)])('text, case %#', (text) => {
    const path = newPath();
    fs.writeFileSync(path, text);
    expectRefusedUntouched(path, notAJournal);
  });

  test.each(['DELETE', 'WAL'])("another program's database in %s mode", (mode) => {
    const path = newPath();
    const other = connect(path);
    other.exec(`PRAGMA journal_mode = ${mode}; CREATE TABLE events (name)`);
    other.close();
    expectRefusedUntouched(path, notAJournal);
  });

  test('a database whose program died with commits in its log', () => {
    const [live, path] = [newPath(), newPath()];
    connect(live).exec('PRAGMA journal_mode = WAL; CREATE TABLE events (name)');
    for (const ending of ['', '-wal']) fs.copyFileSync(live + ending, path + ending);
    expectRefusedUntouched(path, notAJournal);
  });

  test('a journal in a newer format, even one that is open already', async () => {
    const path = newPath();
    const journal = open(path);
    const newer = connect(path);
    newer.exec('PRAGMA user_version = 99');
    newer.close();
    const refused = failure('journal_format_unsupported', 'has format 99');
    await expect(journal.send(ONE, entry(1))).rejects.toMatchObject(refused);
    await journal.close();
    expectRefusedUntouched(path, refused);
  });
});

test('a path that cannot name a journal is refused', () => {
  const file = newPath();
  fs.writeFileSync(file, '');
  const codeOf = (path) => thrownBy(() => sqliteJournal(path)).code;
  for (const path of ['', ':memory:', join(file, 'a.db'), `${file}\0`, file + 'x'.repeat(300)]) {
    expect(codeOf(path)).toBe('journal_path_invalid');
  }
  expect(codeOf(dirname(file))).toBe('not_a_journal');
});

describe('a full disk', () => {
  const full = failure('disk_full', 'free some space');

  test('fails only the writes that do not fit, and loses nothing', async () => {
    const path = newPath();
    const child = await startChild({ maxFileBlocks: 1024 });
    await child.call('open', path);
    await child.call('claim', ONE);
    await child.call('append', commit(1));
    await expect(child.call('append', commit(2, 'x'.repeat(1_500_000)))).rejects.toMatchObject(
      full,
    );
    const sends = [
      ['first', entry(1)],
      ['huge', entry(1, 'x'.repeat(5_000_000))],
      ['last', entry(1)],
    ];
    expect(await child.call('sendTogether', sends)).toEqual([true, 'disk_full', true]);
    expect(await child.call('append', commit(2))).toBe(true);
    await child.kill();

    const { records } = await open(path).read(ONE);
    expect(records.map(({ body }) => body)).toEqual(['record 1', 'record 2']);
    expect(connect(path).prepare('PRAGMA integrity_check').get().integrity_check).toBe('ok');
  });

  test.each([0, 16, 70])('of %i blocks fails a new journal, which opens later', async (blocks) => {
    const path = newPath();
    const child = await startChild({ maxFileBlocks: blocks });
    await expect(child.call('open', path)).rejects.toMatchObject({ code: 'disk_full' });
    expect(await open(path).send(ONE, entry(1))).toBe(true);
  });
});

test('a folder or a file that cannot be written is named as the cause', async () => {
  const [inLockedFolder, lockedFile] = [newPath(), newPath()];
  for (const path of [inLockedFolder, lockedFile]) await open(path).close();
  fs.chmodSync(inLockedFolder, 0o666);
  fs.chmodSync(dirname(inLockedFolder), 0o555);
  onTestFinished(() => fs.chmodSync(dirname(inLockedFolder), 0o700));
  fs.chmodSync(lockedFile, 0o444);
  fs.chmodSync(`${lockedFile}.key`, 0o444);
  fs.chmodSync(dirname(lockedFile), 0o777);

  const child = await startChild();
  await child.call('dropPrivileges');
  const readOnly = failure('journal_read_only', 'make it and its folder writable');
  const folder = dirname(inLockedFolder);
  const paths = [join(folder, 'new.db'), join(folder, 'new/new.db'), inLockedFolder, lockedFile];
  for (const path of paths) {
    await expect(child.call('open', path), path).rejects.toMatchObject(readOnly);
  }
});

describe("another program's lock", () => {
  test('is waited for with the event loop free, while reads go on', async () => {
    const path = newPath();
    const journal = open(path);
    const other = connect(path);
    other.exec('BEGIN IMMEDIATE');
    const sent = journal.send(ONE, entry(1));
    await sleep(100);
    expect((await journal.read(ONE)).inbox).toEqual([]);
    other.exec('COMMIT');
    expect(await sent).toBe(true);
  });

  test('fails a write if it lasts, and the journal works again afterwards', async () => {
    const path = newPath();
    const journal = open(path);
    const other = connect(path);
    other.exec('BEGIN IMMEDIATE');
    await expect(journal.send(ONE, entry(1))).rejects.toMatchObject({
      ...failure('journal_locked', 'locked by another process'),
      retryable: true,
    });
    other.exec('COMMIT');
    expect(await journal.send(ONE, entry(1))).toBe(true);
  });

  test('on the log makes a clear and a scrub report that a copy may remain', async () => {
    const path = newPath();
    const journal = open(path);
    await journal.blobs.put(ONE, 'key', Buffer.from('secret'));
    const reader = connect(path);
    reader.exec('BEGIN; SELECT count(*) FROM blobs');
    const unscrubbed = { code: 'journal_locked', commit: 'committed' };
    await Promise.all([
      expect(journal.blobs.clear(ONE)).rejects.toMatchObject(unscrubbed),
      expect(journal.scrub()).rejects.toMatchObject({ code: 'journal_locked' }),
    ]);
    reader.exec('COMMIT');
    await journal.blobs.clear(ONE);
    expect(fs.statSync(`${path}-wal`).size).toBe(0);
  });
});

test('a damaged file is reported as such, on opening or on reading', async () => {
  const path = newPath();
  const journal = open(path);
  await (await journal.claim(ONE)).append(commit(1));
  await journal.close();
  const whole = fs.readFileSync(path);
  const corrupt = failure('journal_corrupt', 'restore it from a backup');

  const [cut, overwritten] = [newPath(), newPath()];
  fs.writeFileSync(cut, whole.subarray(0, 5000));
  expect(thrownBy(() => sqliteJournal(cut))).toMatchObject(corrupt);
  fs.writeFileSync(overwritten, whole.fill(0xff, 4096, 8192));
  fs.copyFileSync(`${path}.key`, `${overwritten}.key`);
  await expect(open(overwritten).read(ONE)).rejects.toMatchObject(corrupt);
});
