import { once } from 'node:events';
import { connect as dial, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { query, startPostgres, startStandby, until } from '../../src/index.ts';
import { callKey, commit, entry, newName, open } from '../journals.ts';

const WAITING = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

const APPEND = { revision: 0, leaves: [{ body: 'leaf' }], nodes: [], checkpoint: 'note', edge: [] };

async function startPair() {
  const primary = await startPostgres();
  const standby = await startStandby(primary);
  await query(primary.address, "ALTER SYSTEM SET synchronous_standby_names = '*'");
  await query(primary.address, 'SELECT pg_reload_conf()');
  const inSync = "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'";
  await until('the standby', async () => (await query(primary.address, inSync)).length > 0);
  return { primary, standby, remove: () => Promise.all([primary.remove(), standby.remove()]) };
}

describe('with a synchronous standby', () => {
  let pair;
  beforeAll(async () => (pair = await startPair()) && undefined);
  afterAll(() => pair?.remove());

  const onPrimary = (text) => query(pair.primary.address, text);
  const openWith = (settings, schema = newName()) =>
    open(schema, { url: `${pair.primary.address}?options=${encodeURIComponent(settings)}` });

  /** Whichever comes first: the work's end, or its wait for the standby. */
  function fateOf(work, othersWaiting = 0) {
    let fate;
    work.then(
      () => (fate = 'acknowledged'),
      (error) => (fate = error),
    );
    const isWaiting = async () => (await onPrimary(`SELECT ${WAITING}`)).length > othersWaiting;
    return until('its fate', async () => fate ?? ((await isWaiting()) && 'waits'));
  }

  async function withoutStandby(work) {
    await pair.standby.crash();
    try {
      await work();
    } finally {
      await pair.standby.start();
    }
  }

  const WRITES = {
    append: (_, claim) => claim.append(commit(1)),
    send: (journal) => journal.send('one', entry(1)),
    blob: (journal) => journal.blobs.put('one', 'key', Uint8Array.of(1)),
    deletion: (_, claim) => claim.deleteSession(),
    index: (journal) => journal.index.write([], APPEND),
    hold: (journal) => journal.log.setHold({ revision: 0, hold: { at: 1 }, endedOrigins: [] }),
    scrub: (journal) => journal.scrub(),
  };

  test('every write waits for it, although synchronous_commit is local or off', async () => {
    const cases = [...Object.keys(WRITES).map((kind) => [kind, 'local']), ['append', 'off']];
    const writes = await Promise.all(
      cases.map(async ([kind, level]) => {
        const journal = await openWith(`-c synchronous_commit=${level}`);
        const claim = await journal.claim('one');
        return () => WRITES[kind](journal, claim);
      }),
    );
    const writing = [];
    await withoutStandby(async () => {
      for (const [earlier, write] of writes.entries()) {
        writing.push(write());
        expect(await fateOf(writing.at(-1), earlier), cases[earlier].join()).toBe('waits');
      }
    });
    await Promise.all(writing);
  });

  test.each([
    ['remote_write', 'on'],
    ['remote_apply', 'remote_apply'],
  ])("the database's synchronous_commit of %s commits as %s", async (level, expected) => {
    const name = newName();
    await onPrimary(`CREATE DATABASE ${name}`);
    await onPrimary(`ALTER DATABASE ${name} SET synchronous_commit = ${level}`);
    const url = Object.assign(new URL(pair.primary.address), { pathname: name }).href;
    const journal = await open('tollgate', { url });
    await query(
      url,
      "ALTER TABLE tollgate.inbox ADD level text DEFAULT current_setting('synchronous_commit')",
    );
    await journal.send('one', entry(1));
    expect(await query(url, 'SELECT level FROM tollgate.inbox')).toEqual([{ level: expected }]);
  });

  test('a claim and a binding do not wait for it, and the next append does', async () => {
    const journal = await openWith('-c synchronous_commit=remote_apply');
    let appending;
    await withoutStandby(async () => {
      const claiming = journal.claim('one');
      expect(await fateOf(claiming)).toBe('acknowledged');
      const claim = await claiming;
      expect(await fateOf(journal.bindKey(callKey(1), 'one'))).toBe('acknowledged');
      appending = claim.append(commit(1, { records: [] }));
      expect(await fateOf(appending)).toBe('waits');
    });
    await appending;
  });

  test.each([
    ['send', (journal) => journal.read('one'), { inbox: [entry(1)] }],
    ['index', (journal) => journal.log.head(), { checkpoint: 'note' }],
  ])(
    'a cancelled wait (%s) is no success, and reading the write back waits too',
    async (kind, read, stored) => {
      const journal = await openWith('-c client_min_messages=error');
      let reading;
      await withoutStandby(async () => {
        const writing = WRITES[kind](journal);
        expect(await fateOf(writing)).toBe('waits');
        await onPrimary(`SELECT pg_cancel_backend(pid) ${WAITING}`);
        const unknown = { code: 'journal_unavailable', commit: 'unknown' };
        await expect(writing).rejects.toMatchObject(unknown);
        reading = read(journal);
        expect(await fateOf(reading)).toBe('waits');
      });
      expect(await reading).toMatchObject(stored);
    },
  );

  test('a statement timeout does not end the wait', async () => {
    const schema = newName();
    await openWith('', schema);
    const claim = await (await openWith('-c statement_timeout=500', schema)).claim('one');
    let appending;
    await withoutStandby(async () => {
      appending = claim.append(commit(1));
      await fateOf(appending);
      await sleep(1000);
      expect(await fateOf(appending)).toBe('waits');
    });
    expect(await appending).toBe(true);
  });
});

/** One address for whichever server is the primary. Those who had the old one hear nothing more. */
async function floatingAddress(first) {
  let port = new URL(first.address).port;
  const sockets = new Set();
  const server = createServer((client) => {
    const upstream = dial(port, '127.0.0.1');
    for (const socket of [client, upstream]) sockets.add(socket.on('error', () => undefined));
    client.pipe(upstream).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return {
    url: Object.assign(new URL(first.address), { port: server.address().port }).href,
    moveTo(next) {
      for (const socket of sockets) socket.unpipe();
      port = new URL(next.address).port;
    },
    hangUp: () => sockets.forEach((socket) => socket.destroy()),
  };
}

test('a binding that a failover lost is put back by the next append, or fails it', async () => {
  const { primary, standby, remove } = await startPair();
  onTestFinished(remove);
  const address = await floatingAddress(primary);
  const schema = newName();
  const holder = await open(schema, { url: address.url });
  onTestFinished(address.hangUp);
  const ids = ['bound', 'read', 'overtaken'];
  const [bound, read, overtaken] = await Promise.all(ids.map((id) => holder.claim(id)));
  const binder = await open(schema, { url: primary.address });
  // A write that waits takes the claims to the standby.
  await binder.send('other', entry(1));

  await standby.crash();
  await binder.bindKey(callKey(1), 'read');
  for (const [index, id] of ids.entries())
    expect(await holder.bindKey(callKey(index), id)).toBe(id);
  await primary.crash();
  address.hangUp();
  await standby.start();
  await query(standby.address, 'SELECT pg_promote()');
  address.moveTo(standby);
  expect(await query(standby.address, `SELECT FROM ${schema}.call_keys`)).toEqual([]);

  const rival = await open(schema, { url: standby.address });
  expect(await rival.bindKey(callKey(2), 'rival')).toBe('rival');
  expect(await bound.append(commit(1))).toBe(true);
  const answers = await Promise.all(ids.map((_, index) => rival.bindKey(callKey(index), 'late')));
  expect(answers).toEqual(['bound', 'read', 'rival']);
  expect(await read.append(commit(1))).toBe(true);
  await expect(overtaken.append(commit(1))).rejects.toMatchObject({ code: 'claim_lost' });
});

test('a claim that a failover lost writes nothing, although a rival has its epoch', async () => {
  const { primary, standby, remove } = await startPair();
  onTestFinished(remove);
  const address = await floatingAddress(primary);
  const schema = newName();
  const holder = await open(schema, { url: address.url });
  onTestFinished(address.hangUp);
  const ids = ['appended', 'deleted', 'abandoned', 'retaken', 'untouched'];

  await standby.crash();
  const lost = await Promise.all(ids.map((id) => holder.claim(id)));
  await primary.crash();
  address.hangUp();
  await standby.start();
  await query(standby.address, 'SELECT pg_promote()');
  address.moveTo(standby);

  const rival = await open(schema, { url: standby.address });
  const taken = await Promise.all(ids.slice(0, 3).map((id) => rival.claim(id)));
  taken.push(await holder.claim('retaken'));
  expect(taken.map(({ epoch }) => epoch)).toEqual(lost.slice(0, 4).map(({ epoch }) => epoch));

  const [appended, deleted, abandoned, retaken, untouched] = lost;
  const refused = { code: 'claim_lost', commit: 'not_committed' };
  for (const claim of [appended, retaken, untouched])
    await expect(claim.append(commit(1))).rejects.toMatchObject(refused);
  await expect(deleted.deleteSession()).rejects.toMatchObject(refused);
  await abandoned.abandon();
  for (const claim of taken) expect(await claim.append(commit(1))).toBe(true);
});

test('after a promotion, a rival takes none of 20 live sessions', async () => {
  const { primary, standby, remove } = await startPair();
  onTestFinished(remove);
  const address = await floatingAddress(primary);
  const schema = newName();
  const holder = await open(schema, { url: address.url });
  onTestFinished(address.hangUp);
  const ids = Array.from({ length: 20 }, (_, index) => `session ${index}`);
  const claims = await Promise.all(ids.map((id) => holder.claim(id)));
  await Promise.all(claims.map((claim) => claim.append(commit(1))));
  // So that the heartbeat has a connection to lose.
  await sleep(1500);

  address.moveTo(standby);
  await primary.crash();
  await sleep(5000);
  await query(standby.address, 'SELECT pg_promote()');
  const rival = await open(schema, { url: standby.address });
  const tries = await Promise.allSettled(ids.map((id) => rival.claim(id)));
  expect(tries.map(({ reason }) => reason?.code)).toEqual(ids.map(() => 'session_busy'));
});
