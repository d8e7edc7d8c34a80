import { memoryJournal, PortFailure } from '@tollgate/runtime';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { calls, deferred, pay, refundAgent } from '../runs/fixtures.ts';

const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });
const typesIn = ({ records }) => records.map(({ body }) => JSON.parse(body).type);

/** An agent whose writes fail for as long as `disk.fault` gives a failure for them. */
function agentOnDisk(script, { shared = memoryJournal(), ...options } = {}) {
  const disk = { fault: undefined, refused: 0, claims: [] };
  const failing =
    (write, eventsOf = () => []) =>
    async (...args) => {
      const fault = disk.fault?.(eventsOf(...args), args);
      if (!fault) return write(...args);
      const { code = 'disk_full', commit = 'not_committed', isStored, then } = fault;
      if (isStored) await write(...args);
      await then?.();
      disk.refused++;
      throw new PortFailure({ kind: 'unavailable', code, commit, message: 'It failed.' });
    };
  const journal = {
    ...shared,
    // Another process has an object of its own.
    log: { ...shared.log },
    blobs: { ...shared.blobs, put: failing(shared.blobs.put) },
    send: failing(shared.send),
    async claim(...args) {
      const claim = await failing(shared.claim)(...args);
      disk.claims.push(claim);
      return { ...claim, append: failing(claim.append, typesIn) };
    },
    close: async () => undefined,
  };
  const agent = refundAgent(script, { journal, ...options });
  const troubles = [];
  const stopListening = agent.runtime.onTrouble((trouble) => troubles.push(trouble));
  onTestFinished(() => ((disk.fault = undefined), agent.runtime.close()));
  const told = (type) => troubles.filter((trouble) => trouble.type === type);
  return { ...agent, shared, disk, told, stopListening };
}

/** Its first payment is followed by an outage. */
function stalled(fault = {}, script = [pay(10), 'Done.']) {
  const after = () => void (agent.ledger.length === 1 && (agent.disk.fault = () => fault));
  const agent = agentOnDisk(script, { tool: { after } });
  return agent;
}

/** Moves the monotonic clock on. */
function fastClock() {
  const now = performance.now.bind(performance);
  let aheadMs = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now() + aheadMs);
  return (ms) => (aheadMs += ms);
}

const outcomesOf = async (runtime, sessionId) =>
  (await runtime.receipts(sessionId)).map(({ outcome }) => outcome.status);
const refund = (order) => ({ tool: 'refund', args: { order, amount: 5 }, sessionId: order });

test.each([
  'disk_full',
  'journal_read_only',
  'journal_locked',
  'journal_unavailable',
  'journal_failed',
])('an outcome outlasts %s, and the run goes on by itself', async (code) => {
  const { runtime, model, ledger, disk, told } = stalled({ code });
  const running = runtime.run({ text: 'Go', sessionId: 'one' });
  await until(() => expect(disk.refused).toBeGreaterThan(1));
  await expect(runtime.checkWritable()).rejects.toMatchObject({ code });
  expect(model.requests).toHaveLength(1);

  disk.fault = undefined;
  expect(await running).toMatchObject({ status: 'completed', finalOutput: 'Done.' });
  expect([ledger, await outcomesOf(runtime, 'one')]).toEqual([[10], ['success']]);
  expect((await runtime.verify('one')).ok).toBe(true);
  await runtime.checkWritable();
  expect(['store_unwritable', 'outcome_waiting', 'store_writable'].map(told)).toMatchObject([
    [{ code }],
    [{ sessionId: 'one' }],
    [{}],
  ]);
});

test('a write waits for an action that is still under way', async () => {
  const finish = deferred();
  const after = ({ observations }) => {
    disk.fault = () => ({});
    void observations.record('sent');
    return finish.promise;
  };
  const { runtime, disk } = agentOnDisk([], { tool: { after } });
  const calling = runtime.call(refund('one'));
  await until(() => expect(disk.refused).toBeGreaterThan(0));
  finish.resolve();
  await until(() => expect(disk.refused).toBeGreaterThan(1));
  disk.fault = undefined;
  expect(await calling).toMatchObject({ status: 'success' });
  expect(await outcomesOf(runtime, 'one')).toEqual(['success']);
});

test('with no outcome at stake, a run fails at once and can be resumed', async () => {
  const { runtime, ledger, disk } = agentOnDisk(({ messages }) =>
    messages.length === 1 ? pay(10) : 'Done.',
  );
  disk.fault = (types) => types.includes('call_started') && {};
  const { failure } = await runtime.run({ text: 'Go', sessionId: 'one' });
  expect([failure.class, ledger]).toEqual(['disk_full', []]);
  disk.fault = undefined;
  expect([(await runtime.resume('one')).status, ledger]).toEqual(['completed', [10]]);
});

test('nothing starts while an outcome waits for room, though a small write would fit', async () => {
  const { runtime, ledger, disk } = agentOnDisk(['Hello.']);
  disk.fault = (types) => types.includes('call_finished') && {};
  const first = runtime.call(refund('one'));
  await until(() => expect(disk.refused).toBeGreaterThan(0));
  await expect(runtime.call(refund('two'))).rejects.toMatchObject({ code: 'disk_full' });
  expect((await runtime.run({ text: 'Hi' })).failure.class).toBe('disk_full');
  expect(ledger).toHaveLength(1);

  disk.fault = undefined;
  expect((await first).status).toBe('success');
  expect((await runtime.call(refund('two'))).status).toBe('success');
});

test('a session with an outcome of its own waits with its next action', async () => {
  const finish = deferred();
  const after = () => ledger.at(-1) === 10 && finish.promise;
  const script = [calls(pay(10), pay(20)), 'Done.'];
  const { runtime, ledger, disk } = agentOnDisk(script, { tool: { after } });
  const running = runtime.run({ text: 'Go' });
  await until(() => expect(ledger).toEqual([10]));
  disk.fault = (types, [commit]) =>
    types.includes('call_finished') && commit.records[0].body.includes('"other"') && {};
  const other = runtime.call(refund('other'));
  await until(() => expect(disk.refused).toBeGreaterThan(0));
  finish.resolve();
  await until(() => expect(disk.refused).toBeGreaterThan(2));
  expect(ledger).toEqual([10, 5]);

  disk.fault = undefined;
  expect([(await running).status, (await other).status]).toEqual(['completed', 'success']);
  expect(ledger).toEqual([10, 5, 20]);
});

describe.each([true, false])('a write whose fate is unknown (stored: %s)', (isStored) => {
  function once(disk, then?) {
    const fault = { code: 'journal_unavailable', commit: 'unknown', isStored, then };
    disk.fault = (types) => types.includes('call_finished') && disk.refused === 0 && fault;
  }

  test('is stored once, in a run', async () => {
    const { runtime, ledger, disk } = agentOnDisk([calls(pay(10), pay(20)), 'Done.']);
    once(disk);
    expect((await runtime.run({ text: 'Go', sessionId: 'one' })).status).toBe('completed');
    expect([ledger, await outcomesOf(runtime, 'one')]).toEqual([
      [10, 20],
      ['success', 'success'],
    ]);
    expect([disk.refused, (await runtime.verify('one')).ok]).toEqual([1, true]);
  });

  test('is stored once, when it also ends the claim', async () => {
    const { runtime, disk } = agentOnDisk([]);
    once(disk);
    expect((await runtime.call(refund('one'))).status).toBe('success');
    expect([disk.refused, await outcomesOf(runtime, 'one')]).toEqual([1, ['success']]);
  });

  test('is told from one that an inbox has refused since', async () => {
    const { runtime, ledger, disk } = agentOnDisk([calls(pay(10), pay(20)), 'Done.']);
    once(disk, () => runtime.steer('one', { text: 'Stop' }));
    expect((await runtime.run({ text: 'Go', sessionId: 'one' })).status).toBe('completed');
    expect((await runtime.verify('one')).ok).toBe(true);
    // An intent that was stored came before the message.
    expect(ledger).toEqual(isStored ? [10, 20] : [10]);
  });

  test('starts nothing once its claim has been lost', async () => {
    const { runtime, ledger, disk } = agentOnDisk([calls(pay(10), pay(20))]);
    once(disk, () => disk.claims[0].abandon());
    expect((await runtime.run({ text: 'Go' })).failure.class).toBe('claim_lost');
    expect(ledger).toEqual([10]);
  });
});

test('an outcome whose session is taken over meanwhile becomes evidence', async () => {
  const { runtime, shared, disk, ledger } = stalled();
  const running = runtime.run({ text: 'Go', sessionId: 'one' });
  await until(() => expect(disk.refused).toBeGreaterThan(0));
  await disk.claims[0].abandon();
  const rival = agentOnDisk([], { shared, ledger }).runtime;
  expect((await rival.resume('one')).status).toBe('waiting');

  // The claim is found lost while there is still no room for the evidence.
  let sends = 0;
  disk.fault = (_, [, entry]) => entry?.body !== undefined && ++sends < 3 && {};
  expect((await running).failure.class).toBe('claim_lost');
  expect(await rival.waiting('one')).toMatchObject([
    { kind: 'unknown_outcome', evidence: { status: 'success' } },
  ]);
  expect([ledger, sends]).toEqual([[10], 3]);
});

test.each(['drain', 'close'])('%s waits 10 seconds, and names what is lost', async (stop) => {
  const pass = fastClock();
  const { runtime, disk, told } = stalled();
  const running = runtime.run({ text: 'Go', sessionId: 'one' });
  await until(() => expect(disk.refused).toBeGreaterThan(0));
  pass(3_600_000);
  const stopping = runtime[stop]();
  pass(5000);
  const { refused } = disk;
  await until(() => expect(disk.refused).toBeGreaterThan(refused));
  expect(told('outcome_lost')).toEqual([]);

  pass(5000);
  await stopping;
  expect((await running).failure.class).toBe('disk_full');
  expect(told('outcome_lost')).toMatchObject([{ sessionId: 'one', status: 'success' }]);
});

test('a write that the store never takes is given up, with a warning if nobody listens', async () => {
  const pass = fastClock();
  const warn = vi.spyOn(process, 'emitWarning').mockImplementation(() => undefined);
  const { runtime, disk, stopListening } = stalled({ code: 'journal_failed' });
  stopListening();
  const running = runtime.run({ text: 'Go' });
  await until(() => expect(disk.refused).toBeGreaterThan(0));
  pass(600_000);
  expect((await running).failure.class).toBe('journal_failed');
  expect(warn.mock.calls.map(([message]) => message)).toEqual([
    expect.stringContaining('do not end this process'),
    expect.stringContaining('ended in success, and that could not be stored'),
  ]);
});

test('one I/O error late in a long outage gives nothing up', async () => {
  const pass = fastClock();
  const fault = { code: 'disk_full' };
  const { runtime, disk } = stalled(fault);
  const running = runtime.run({ text: 'Go' });
  await until(() => expect(disk.refused).toBeGreaterThan(0));
  pass(3_600_000);
  fault.code = 'journal_failed';
  const { refused } = disk;
  await until(() => expect(disk.refused).toBeGreaterThan(refused));
  disk.fault = undefined;
  expect((await running).status).toBe('completed');
});

test('an intent that has waited beyond its lease starts nothing', async () => {
  const pass = fastClock();
  const { runtime, disk, ledger } = stalled({}, [calls(pay(10), pay(20)), 'Done.']);
  const running = runtime.run({ text: 'Go', sessionId: 'one' });
  await until(() => expect(disk.refused).toBeGreaterThan(0));
  pass(3_600_000);
  disk.fault = undefined;
  expect([(await running).status, ledger]).toEqual(['completed', [10]]);
  expect(await outcomesOf(runtime, 'one')).toEqual(['success', 'failure']);
});

test("a run's failed write outweighs a probe that has just succeeded", async () => {
  const { runtime, disk } = agentOnDisk([]);
  await runtime.checkWritable();
  disk.fault = (types, [, key]) => (types.length > 0 || key === 'probe') && {};
  await expect(runtime.call(refund('one'))).rejects.toMatchObject({ code: 'disk_full' });
  await expect(runtime.checkWritable()).rejects.toMatchObject({ code: 'disk_full' });
});

test('an idle store is found full, and is writable again only with real room', async () => {
  const pass = fastClock();
  const { runtime, disk } = agentOnDisk([]);
  const codeWith = (roomBytes) => {
    pass(1000);
    disk.fault = (_, [, , bytes]) => bytes.length > roomBytes && {};
    return runtime.checkWritable().catch(({ code }) => code);
  };
  const codes = [];
  for (const room of [4096, 0, 4096, 2 ** 20, 4096]) codes.push(await codeWith(room));
  expect(codes).toEqual([undefined, 'disk_full', 'disk_full', undefined, undefined]);

  await codeWith(0);
  const { refused } = disk;
  await Promise.allSettled(Array.from({ length: 20 }, () => runtime.checkWritable()));
  expect([disk.refused, await runtime.sessions()]).toEqual([refused, []]);
});
