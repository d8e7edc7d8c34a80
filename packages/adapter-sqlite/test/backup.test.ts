import { hash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { backUpJournal, describeBackup, restoreJournal } from '../src/index.ts';
import { rotateSigningKey, sqliteJournal } from '../src/index.ts';
import { startChild, startChildren } from './processes.ts';
import { commit, connect, newPath, ONE, open, thrownBy } from './scratch.ts';

const PAGE = 4096;
const bodiesOf = async (journal) => (await journal.read(ONE)).records.map(({ body }) => body);

function filesBeside(path) {
  const folder = dirname(path);
  const names = fs.readdirSync(folder).filter((name) => name !== '.gitignore');
  return Object.fromEntries(names.map((name) => [name, fs.readFileSync(join(folder, name))]));
}

/** The shared-memory index holds no data, and any reader changes it. */
const digestsBeside = (path) =>
  Object.entries(filesBeside(path))
    .filter(([name]) => !name.endsWith('-shm'))
    .map(([name, bytes]) => [name, hash('sha256', bytes)]);

/** A journal that another process has open. It wrote one record before the backup, and one after. */
async function backedUp() {
  const [path, backup, child] = [newPath(), newPath(), await startChild()];
  await child.call('open', path);
  await child.call('claim', ONE);
  await child.call('append', commit(1, 'kept'));
  const summary = await backUpJournal(path, backup);
  await child.call('append', commit(2, 'forgotten'.repeat(5000)));
  const { epoch } = await child.call('claim', 'later');
  return { path, backup, child, summary, epoch };
}

function overwrite(path, change) {
  const bytes = fs.readFileSync(path);
  fs.writeFileSync(path, change(bytes) ?? bytes);
}

async function expectRestored(path, epoch) {
  const files = Object.values(filesBeside(path));
  expect(files.some((bytes) => bytes.includes('forgotten'))).toBe(false);
  expect(fs.statSync(path).mode & 0o777).toBe(0o600);
  const journal = open(path);
  expect(await bodiesOf(journal)).toEqual(['kept']);
  expect((await journal.log.head()).hold).toEqual({
    at: expect.any(Number),
    reason: expect.stringContaining('restored from a backup of'),
  });
  expect((await journal.claim(ONE)).epoch).toBeGreaterThan(epoch);
  expect(connect(path).prepare('PRAGMA integrity_check').get().integrity_check).toBe('ok');
}

test('a backup is taken while writes go on, and holds nothing that was deleted', async () => {
  const [path, backup] = [newPath(), newPath()];
  const journal = open(path);
  connect(path).exec(
    `PRAGMA secure_delete = OFF; CREATE TABLE gone AS SELECT 'left over'; DROP TABLE gone`,
  );
  const claim = await journal.claim(ONE);
  let sequence = 1;
  await claim.append(commit(sequence));
  const taking = { summary: undefined };
  const taken = backUpJournal(path, backup).then((summary) => (taking.summary = summary));
  while (!taking.summary) await claim.append(commit(++sequence));

  expect(sequence).toBeGreaterThan(2);
  expect(await taken).toEqual({ takenAt: expect.any(Number), format: 2, sessions: 1, leaves: 0 });
  const before = digestsBeside(backup);
  expect(await describeBackup(backup)).toEqual(await taken);
  expect(digestsBeside(backup)).toEqual(before);
  expect(Object.keys(filesBeside(backup))).toEqual(['journal.db', 'journal.db.key']);
  expect(fs.readFileSync(backup).includes('left over')).toBe(false);
});

test('a backup that does not fit leaves no file', async () => {
  const [path, backup] = [newPath(), newPath()];
  const journal = open(path);
  await (await journal.claim(ONE)).append(commit(1, 'x'.repeat(1_000_000)));
  await journal.scrub();
  const child = await startChild({ maxFileBlocks: 1024 });
  await expect(child.call('backUp', path, backup)).rejects.toMatchObject({ code: 'disk_full' });
  expect(filesBeside(backup)).toEqual({});
});

describe('a backup that is copied into place by hand', () => {
  test('starts on hold with no claims, however many processes open it at once', async () => {
    const { backup, epoch } = await backedUp();
    const children = await startChildren(3);
    await Promise.all(children.map((child) => child.call('open', backup)));
    const heads = await Promise.all(children.map((child) => child.call('head')));
    expect(heads).toEqual([heads[0], heads[0], heads[0]]);
    await expectRestored(backup, epoch);
  });

  test("is refused untouched beside a crashed journal's log, and can then be restored", async () => {
    const { path, backup, child, epoch } = await backedUp();
    await child.kill();
    fs.copyFileSync(backup, path);
    const before = digestsBeside(path);
    expect(thrownBy(() => sqliteJournal(path))).toMatchObject({
      code: 'journal_corrupt',
      message: expect.stringContaining('Run `tollgate restore`'),
    });
    expect(digestsBeside(path)).toEqual(before);
    await restoreJournal(path, backup);
    await expectRestored(path, epoch);
  });
});

test.runIf(process.platform === 'linux')('looking at an open journal keeps its locks', async () => {
  const path = newPath();
  await (await open(path).claim(ONE)).append(commit(1));
  open(path);
  await backUpJournal(path, newPath());
  expect(await describeBackup(path)).toEqual({ format: 2, sessions: 1, leaves: 0 });
  expect(fs.readFileSync('/proc/locks', 'utf8')).toContain(`:${fs.statSync(path).ino} `);
});

describe('a backup is refused before anything is replaced', () => {
  const whole = {};
  async function copyOfBackup() {
    const backup = newPath();
    if (!whole.bytes) {
      const path = newPath();
      await (await open(path).claim(ONE)).append(commit(1, 'paid 100'));
      await backUpJournal(path, backup);
      Object.assign(whole, {
        bytes: fs.readFileSync(backup),
        key: fs.readFileSync(`${backup}.key`),
      });
    }
    fs.writeFileSync(backup, whole.bytes);
    fs.writeFileSync(`${backup}.key`, whole.key);
    return backup;
  }
  const bytes = (change) => (path) => overwrite(path, change);
  const sql = (text) => (path) => {
    const connection = connect(path);
    connection.exec(text);
    connection.close();
  };
  function anotherKey(path) {
    const other = newPath();
    open(other);
    fs.copyFileSync(`${other}.key`, `${path}.key`);
  }

  test.for([
    ['cut in half', bytes((all) => all.subarray(0, all.length / 2)), 'is damaged'],
    ['without its last byte', bytes((all) => all.subarray(0, -1)), 'is damaged'],
    ['with a zeroed page', bytes((all) => all.fill(0, PAGE, 2 * PAGE)), 'is damaged'],
    [
      'with a changed row',
      bytes((all) => void all.write('paid 900', all.indexOf('paid 100'))),
      'is damaged',
    ],
    ['that is empty', bytes(() => ''), 'is not a Tollgate journal'],
    ['that is text', bytes(() => 'notes\n'.repeat(999)), 'is not a Tollgate journal'],
    ["of another program's", sql('PRAGMA application_id = 7'), 'is not a Tollgate journal'],
    ['without its key', (path) => fs.rmSync(`${path}.key`), 'lacks its key'],
    ["with another journal's key", anotherKey, "another journal's"],
    ['that is newer', sql('PRAGMA user_version = 99'), 'upgrade', 'journal_format_unsupported'],
    ['that is missing', (path) => fs.rmSync(path), 'no backup', 'backup_not_found'],
  ])('%s', async ([, spoil, advice, code = 'backup_invalid']) => {
    const [path, backup] = [newPath(), await copyOfBackup()];
    open(path);
    spoil(backup);
    const before = [digestsBeside(path), digestsBeside(backup)];
    const refusal = { code, message: expect.stringContaining(advice) };
    await expect(describeBackup(backup)).rejects.toMatchObject(refusal);
    await expect(restoreJournal(path, backup)).rejects.toMatchObject(refusal);
    expect([digestsBeside(path), digestsBeside(backup)]).toEqual(before);
  });

  test("that is another store's, unless the journal holds no session", async () => {
    const [path, empty, backup] = [newPath(), newPath(), await copyOfBackup()];
    const journal = open(path);
    await (await journal.claim(ONE)).append(commit(1, 'own'));
    const keys = fs.readFileSync(`${path}.key`);
    await expect(restoreJournal(path, backup)).rejects.toMatchObject({
      code: 'backup_invalid',
      message: expect.stringMatching(/another store's.*empty data folder/),
    });
    expect(await bodiesOf(journal)).toEqual(['own']);
    expect((await journal.log.head()).hold).toBeUndefined();
    expect(fs.readFileSync(`${path}.key`)).toEqual(keys);

    open(empty);
    await restoreJournal(empty, backup);
    expect(await bodiesOf(open(empty))).toEqual(['paid 100']);
  });

  test("that is another store's by its rows, where the journal's key file is lost", async () => {
    const [path, own] = [newPath(), newPath()];
    const journal = open(path);
    await (await journal.claim(ONE)).append(commit(1, 'own'));
    const seal = { keyId: journal.signer.keyId, signature: 'signature' };
    await journal.send(ONE, { sequence: 1, body: 'entry', seal });
    await backUpJournal(path, own);
    fs.rmSync(`${path}.key`);
    await expect(restoreJournal(path, await copyOfBackup())).rejects.toThrow("another store's");
    await restoreJournal(path, own);
    expect(await bodiesOf(open(path))).toEqual(['own']);
  });

  test('for a target that never was a journal, or is the backup itself', async () => {
    const [path, backup] = [newPath(), await copyOfBackup()];
    fs.writeFileSync(path, 'notes\n'.repeat(999));
    await expect(restoreJournal(path, backup)).rejects.toMatchObject({ code: 'not_a_journal' });
    expect(filesBeside(path)).toEqual({ 'journal.db': Buffer.from('notes\n'.repeat(999)) });
    await expect(restoreJournal(backup, backup)).rejects.toThrow('is the journal itself');
  });
});

describe('a backup is restored over a journal', () => {
  const remove =
    (...endings) =>
    (path) =>
      endings.forEach((ending) => fs.rmSync(path + ending));
  const damage = (change) => (path) => {
    const connection = connect(path);
    connection.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    connection.close();
    overwrite(path, change);
  };

  test.for([
    ['that has crashed', () => undefined],
    ['that is missing', remove('', '-wal', '-shm', '.key')],
    ['of which only the log is left', remove('')],
    ['whose first page is zeroed', damage((all) => all.fill(0, 0, PAGE))],
    ['whose other pages are zeroed', damage((all) => all.fill(0, PAGE, 30 * PAGE))],
    ['that is cut short', damage((all) => all.subarray(0, -3 * PAGE))],
  ])('%s', async ([, spoil]) => {
    const { path, backup, child, summary, epoch } = await backedUp();
    await child.kill();
    spoil(path);
    expect(await restoreJournal(path, backup)).toEqual(summary);
    await expectRestored(path, epoch);
  });

  test('that is open, whose holders lose their claims and go on, with the newer key', async () => {
    const { path, backup, child, epoch } = await backedUp();
    const { keyId } = rotateSigningKey(path);
    await restoreJournal(path, backup);
    await expect(child.call('append', commit(1))).rejects.toMatchObject({ code: 'claim_lost' });
    await child.call('claim', 'later');
    expect(await child.call('append', commit(1))).toBe(true);
    await expectRestored(path, epoch);
    const { signer } = open(path);
    expect([signer.keyId, (await signer.publicKeys()).length]).toEqual([keyId, 2]);
  });

  test('that is open and cannot be opened again, whose processes are told to start anew', async () => {
    const { path, backup, child, epoch } = await backedUp();
    damage((all) => all.fill(0, 0, PAGE))(path);
    await restoreJournal(path, backup);
    await expect(child.call('head')).rejects.toMatchObject({ code: 'journal_closed' });
    await expectRestored(path, epoch);
  });

  test('after an earlier restore was killed, which left it whole', async () => {
    const { path, backup, child, epoch } = await backedUp();
    const restorer = await startChild();
    void restorer.call('restore', path, backup);
    const isHeld = async () => expect((await child.call('head')).hold).toBeDefined();
    await vi.waitFor(isHeld, { timeout: 30_000, interval: 5 });
    await restorer.kill();
    expect(connect(path).prepare('SELECT body FROM events').get().body).toBe('kept');
    await open(path).scrub();
    expect(fs.readdirSync(dirname(path)).filter((name) => name.includes('draft'))).toEqual([]);
    await restoreJournal(path, backup);
    await expectRestored(path, epoch);
  });
});

describe('a plain copy', () => {
  test('is restored with the commits in its log', async () => {
    const { path: copy, child } = await backedUp();
    await child.kill();
    const [path, before] = [newPath(), digestsBeside(copy)];
    expect(await restoreJournal(path, copy)).toEqual({ format: 2, sessions: 1, leaves: 0 });
    expect(await bodiesOf(open(path))).toHaveLength(2);
    expect(digestsBeside(copy)).toEqual(before);
  });

  test('needs whole pages, and a key only if the journal lacks it', async () => {
    const [path, copy, other] = [newPath(), newPath(), newPath()];
    const journal = open(path);
    const seal = { keyId: journal.signer.keyId, signature: 'signature' };
    await journal.send(ONE, { sequence: 1, body: 'entry', seal });
    await journal.scrub();
    fs.copyFileSync(path, copy);
    open(other);
    await expect(restoreJournal(other, copy)).rejects.toThrow('put its key file at');
    expect((await restoreJournal(path, copy)).takenAt).toBeUndefined();
    overwrite(copy, (all) => all.fill(0, PAGE, 2 * PAGE));
    await expect(describeBackup(copy)).rejects.toThrow('is damaged');
  });
});
