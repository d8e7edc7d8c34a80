import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { startChild, startChildren } from './processes.ts';
import { commit, connect, entry, newPath, ONE, open } from './scratch.ts';

const PATIENTLY = { timeout: 60_000, interval: 20 };
const LINUX = process.platform === 'linux';

async function heldByChild() {
  const path = newPath();
  const journal = open(path);
  const child = await startChild();
  await child.call('open', path);
  return { path, journal, child, ...(await child.call('claim', ONE)) };
}

/** Stops the child between its transactions: inside one, it would keep the whole file locked. */
async function freeze(child, path) {
  const connection = connect(path);
  connection.exec('BEGIN IMMEDIATE');
  child.process.kill('SIGSTOP');
  await sleep(100);
  connection.exec('ROLLBACK');
}

test('processes that open a new file at once agree on one schema and one key', async () => {
  const children = await startChildren(4);
  for (let round = 0; round < 15; round++) {
    const path = newPath();
    const keyIds = await Promise.all(children.map((child) => child.call('open', path)));
    expect(new Set(keyIds)).toEqual(new Set([open(path).signer.keyId]));
  }
});

test('of processes that race for a claim or an inbox sequence, one wins', async () => {
  const path = newPath();
  const journal = open(path);
  const children = await startChildren(4);
  await Promise.all(children.map((child) => child.call('open', path)));
  for (let round = 1; round <= 25; round++) {
    const claims = children.map((child) => child.call('claim', `session-${round}`));
    const codes = await Promise.all(
      claims.map((claim) => claim.then(() => 'won').catch((error) => error.code)),
    );
    expect(codes.sort()).toEqual(['session_busy', 'session_busy', 'session_busy', 'won']);

    const sends = children.map((child, index) => child.call('send', ONE, entry(round, `${index}`)));
    const accepted = await Promise.all(sends);
    expect(accepted.filter(Boolean)).toHaveLength(1);
    expect((await journal.read(ONE)).inbox.at(-1)).toEqual(
      entry(round, `${accepted.indexOf(true)}`),
    );
  }
});

test('a killed holder loses no acknowledged commit, and leaves no half of one', async () => {
  const { journal, child } = await heldByChild();
  let acknowledged = 0;
  child.process.on('message', (message) => (acknowledged = message.acknowledged));
  child.process.send({ name: 'appendForEver', args: [] });
  while (acknowledged < 100) await once(child.process, 'message');
  await child.kill();

  const { records } = await journal.read(ONE);
  expect(records.length).toBeGreaterThanOrEqual(acknowledged);
  expect(records.length % 2).toBe(0);
  expect(records.at(-1).sequence).toBe(records.length);
});

test("a killed holder's session is free, at once where the process is known to be gone", async () => {
  const { journal, child, holder, epoch } = await heldByChild();
  await child.call('append', commit(1));
  expect(await journal.isGone(holder)).toBe(false);
  await child.kill();

  expect(await journal.isGone(holder)).toBe(LINUX);
  if (!LINUX) await sleep(5000);
  expect(await journal.list({ limit: 1 })).toMatchObject([{ status: 'active', held: false }]);
  expect((await journal.claim(ONE)).epoch).toBeGreaterThan(epoch);
});

test('a holder from another machine, boot or namespace is never known to be gone', async () => {
  const { journal, child, holder } = await heldByChild();
  await child.kill();
  expect(await journal.isGone(holder.replace(/\w+$/, '0123456789abcdef'))).toBe(false);
});

test('a holder is short, names no host, and is not confused with a reused process id', async () => {
  const journal = open();
  const { holder } = await journal.claim(ONE);
  expect(holder).toMatch(/^\d{1,10}\.\d{1,12}\.[0-9a-f]{16}$/);
  expect(holder.split('.')).not.toContain(hostname());
  expect(await journal.isGone(holder.replace(/\.\d+\./, '.1.'))).toBe(LINUX);
});

test('an idle holder keeps its claim past the time in which a silent one loses it', async () => {
  const { journal, child } = await heldByChild();
  await sleep(5500);
  await expect(journal.claim(ONE)).rejects.toMatchObject({ code: 'session_busy' });
  expect(await child.call('append', commit(1))).toBe(true);
});

test.each([200_000, -200_000])('a clock that steps %i ms takes no claim', async (stepMs) => {
  const { path, child } = await heldByChild();
  const rival = await startChild();
  await rival.call('open', path);
  await rival.call('stepClock', stepMs);
  await expect(rival.call('claim', ONE)).rejects.toMatchObject({ code: 'session_busy' });
  expect(await child.call('append', commit(1))).toBe(true);
});

test('a holder that a locked file kept from renewing keeps its claim', async () => {
  const { path, journal, child } = await heldByChild();
  const connection = connect(path);
  connection.exec('BEGIN IMMEDIATE');
  await sleep(4500);
  connection.exec('ROLLBACK');
  await expect(journal.claim(ONE)).rejects.toMatchObject({ code: 'session_busy' });
  expect(await child.call('append', commit(1))).toBe(true);
});

test('a frozen holder that wakes after a takeover can neither write nor delete', async () => {
  const { path, journal, child, holder } = await heldByChild();
  await freeze(child, path);
  await sleep(5000);
  const claim = await journal.claim(ONE);
  expect(await journal.isGone(holder)).toBe(false);
  await claim.append(commit(1, 'new holder'));

  child.process.kill('SIGCONT');
  const lost = { code: 'claim_lost', commit: 'not_committed' };
  await expect(child.call('append', commit(2))).rejects.toMatchObject(lost);
  await expect(child.call('deleteSession')).rejects.toMatchObject(lost);
  expect(await claim.append(commit(2))).toBe(true);
});

test('a frozen holder cannot write into a session that was deleted and created again', async () => {
  const { path, journal, child } = await heldByChild();
  await freeze(child, path);
  await (await vi.waitFor(() => journal.claim(ONE), PATIENTLY)).deleteSession();
  await journal.claim(ONE);

  child.process.kill('SIGCONT');
  await expect(child.call('append', commit(1))).rejects.toMatchObject({ code: 'claim_lost' });
  expect((await journal.read(ONE)).records).toEqual([]);
});

test("a watcher hears of another process's entries", async () => {
  const path = newPath();
  const claim = await open(path).claim(ONE);
  const listener = vi.fn();
  claim.watch(listener);
  const child = await startChild();
  await child.call('open', path);
  expect(listener).not.toHaveBeenCalled();
  for (const sequence of [1, 2]) {
    await child.call('send', ONE, entry(sequence));
    await vi.waitFor(() => expect(listener).toHaveBeenCalledTimes(sequence), PATIENTLY);
  }
});

test('neither a claim nor a watch keeps a process alive', async () => {
  const { child } = await heldByChild();
  await child.call('watchAndDisconnect');
  expect(await child.exited).toEqual([0, null]);
});

test("removing a deletion's leftovers loses nothing that another process writes meanwhile", async () => {
  const { path, child } = await heldByChild();
  const acknowledged = [];
  child.process.on('message', (message) => acknowledged.push(message.acknowledged));
  child.process.send({ name: 'appendForEver', args: [] });
  for (let round = 0; round < 10; round++) {
    const journal = open(path);
    const claims = await Promise.all(['a', 'b', 'c'].map((id) => journal.claim(id)));
    for (let n = 1; n <= 100; n += 20) {
      const sequences = Array.from({ length: 20 }, (_, index) => n + index);
      const body = (sequence) => '<gone>'.repeat(1 + ((sequence * 37) % 100));
      await Promise.all(
        sequences.flatMap((each) => claims.map((claim) => claim.append(commit(each, body(each))))),
      );
    }
    for (const claim of claims) await claim.deleteSession();
    await journal.close();
  }
  await child.kill();
  expect(acknowledged.length).toBeGreaterThan(0);
  expect((await open(path).read(ONE)).records.length).toBeGreaterThanOrEqual(acknowledged.at(-1));
  expect(connect(path).prepare('PRAGMA integrity_check').all()).toEqual([
    { integrity_check: 'ok' },
  ]);
  for (const file of [path, `${path}-wal`])
    expect(readFileSync(file).includes('<gone>')).toBe(false);
});
