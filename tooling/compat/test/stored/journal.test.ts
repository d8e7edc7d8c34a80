import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { callTo, serveModel } from '../model.ts';
import { releases, today } from '../versions.ts';
import { newStore, openDesk } from './desk.ts';

const by = 'support-lead';

/** Each session refunds the order of its own name. */
const refundIn = (sessionId, amount, tool = 'refund') => ({
  sessionId,
  text: callTo(tool, { order: sessionId, amount }),
});

const GOODWILL = {
  name: 'goodwill',
  objective: 'Refund 5.',
  inputs: { order: { type: 'string' } },
  body: {
    type: 'tool',
    id: 'pay',
    tool: 'refund',
    inputs: { order: { input: 'order' }, amount: 5 },
  },
};
const runFor = (order) => ({ by, inputs: { order }, idempotencyKey: order });

async function killAfterPaying(release, store, request) {
  const { runtime } = await openDesk(release, store, { diesAfterPaying: true });
  await expect(runtime.run(request)).rejects.toThrow('ended by SIGKILL');
}

/** Leaves work of every sort unfinished, and gives what the release told its user. */
async function write(release, store) {
  await killAfterPaying(release, store, refundIn('noticed', 50));
  await killAfterPaying(release, store, refundIn('killed', 50));
  await killAfterPaying(release, store, refundIn('keyed', 50, 'keyed_refund'));
  // On Postgres, a claim outlives its process by 4 s.
  if (store.settings.url) await sleep(4000);

  const { runtime, automations, stop } = await openDesk(release, store);
  const requests = {};
  async function wait(request) {
    [requests[request.sessionId]] = (await runtime.run(request)).waiting;
    return requests[request.sessionId].id;
  }
  try {
    await wait(refundIn('waiting', 250));
    await runtime.approve(await wait(refundIn('granted', 250)), { by });
    await runtime.approve(await wait(refundIn('half-granted', 2500)), { by });
    await runtime.resume('half-granted');
    const task = { agent: 'clerk', task: refundIn('delegating', 50).text };
    await wait({ sessionId: 'delegating', text: callTo('delegate', task) });
    await runtime.approve(await wait(refundIn('steered', 250)), { by });
    await runtime.steer('steered', { text: 'Pay nothing', by });
    await runtime.submit(refundIn('submitted', 50));
    await runtime.run({ ...refundIn('finished', 50), invocationId: 'once' });
    await runtime.approve(await wait(refundIn('continued', 250)), { by });

    await automations.publish(GOODWILL, { by: 'author' });
    await automations.grant('goodwill', { by });
    const run = await automations.run('goodwill', runFor('goodwill-1'));

    [requests.noticed] = (await runtime.resume('noticed')).waiting;
    const receipts = await runtime.receipts('finished');
    const { head } = await runtime.verify('finished');
    const trust = { publicKeys: await runtime.publicKeys(), head };
    return { requests, run, receipts, trust, exported: await runtime.export('finished') };
  } finally {
    await stop();
  }
}

const newestFormatIn = ({ records }) => Math.max(...records.map(({ body }) => JSON.parse(body).v));

const CASES = releases.flatMap((release) =>
  ['SQLite', 'Postgres'].map((kind) => [release.name, kind, release]),
);

describe.each(CASES)('what %s stored on %s', (_name, kind, release) => {
  let store, written, runtime, automations, offline, model, stop;

  beforeAll(async () => {
    model = await serveModel();
    store = await newStore(kind, model);
    written = await write(release, store);
    ({ runtime, automations, offline, stop } = await openDesk(today, store));
  });
  afterAll(() => Promise.all([stop?.(), model.close()]));

  /** Finishes a session twice over, checks its proof, and gives its payments. */
  async function finish(sessionId) {
    expect(await runtime.resume(sessionId)).toMatchObject({ status: 'completed', waiting: [] });
    await runtime.resume(sessionId);
    expect(await runtime.verify(sessionId)).toMatchObject({ ok: true, problems: [] });
    return store.paymentsFor(sessionId);
  }

  const approversIn = async (sessionId) =>
    (await runtime.receipts(sessionId))[0].governance.approvers.map(({ id }) => id);

  test('a waiting approval is listed as it was, and pays once it is given', async () => {
    const request = written.requests.waiting;
    expect((await runtime.waiting()).find(({ id }) => id === request.id)).toMatchObject(request);
    expect((await runtime.resume('waiting')).waiting).toMatchObject([request]);
    expect(store.paymentsFor('waiting')).toEqual([]);
    await runtime.approve(request.id, { by });
    expect(await finish('waiting')).toMatchObject([{ amount: 250, currency: 'EUR' }]);
  });

  test('an approval that was given pays once, with nobody asked again', async () => {
    expect(await finish('granted')).toHaveLength(1);
    expect(await approversIn('granted')).toEqual([by]);
  });

  test('the first of two approvers counts, and only once', async () => {
    const { id } = written.requests['half-granted'];
    await expect(runtime.approve(id, { by })).rejects.toMatchObject({ code: 'request_conflict' });
    expect((await runtime.resume('half-granted')).waiting).toMatchObject([{ id }]);
    expect(store.paymentsFor('half-granted')).toEqual([]);
    await runtime.approve(id, { by: 'finance' });
    expect(await finish('half-granted')).toHaveLength(1);
    expect(await approversIn('half-granted')).toEqual([by, 'finance']);
  });

  test('a subagent starts on the approval that was asked for', async () => {
    await runtime.approve(written.requests.delegating.id, { by });
    expect(await finish('delegating')).toHaveLength(1);
  });

  test('an unknown outcome is settled as happened, and not paid again', async () => {
    const request = written.requests.noticed;
    expect(request.kind).toBe('unknown_outcome');
    expect((await runtime.resume('noticed')).waiting).toMatchObject([request]);
    await runtime.settle(request.id, { by, outcome: 'happened' });
    expect(await finish('noticed')).toMatchObject([{ idempotencyKey: request.idempotencyKey }]);
  });

  test('a call that a kill cut short is unknown, and runs again only when settled, with its key', async () => {
    const [payment] = store.paymentsFor('killed');
    const { waiting } = await runtime.resume('killed');
    expect(waiting).toMatchObject([
      { kind: 'unknown_outcome', idempotencyKey: payment.idempotencyKey },
    ]);
    expect(store.paymentsFor('killed')).toEqual([payment]);
    await runtime.settle(waiting[0].id, { by, outcome: 'not_happened' });
    expect(await finish('killed')).toEqual([payment, payment]);
  });

  test('a rerunnable call that a kill cut short runs again with its key', async () => {
    const [payment] = store.paymentsFor('keyed');
    expect(await finish('keyed')).toEqual([payment, payment]);
  });

  test('an unread correction reaches the model, and voids the approved call', async () => {
    expect(await finish('steered')).toEqual([]);
    expect(model.requests.at(-1).messages.at(-1).text).toContain('Pay nothing');
  });

  test('a submitted turn runs', async () => {
    await runtime.advance('submitted');
    expect(await finish('submitted')).toHaveLength(1);
  });

  test('a finished request is not run again, and has its receipts and its head', async () => {
    const again = await runtime.run({ ...refundIn('finished', 50), invocationId: 'once' });
    expect(again).toMatchObject({ status: 'completed', finalOutput: 'Refunded 50' });
    expect(store.paymentsFor('finished')).toHaveLength(1);
    expect(await runtime.receipts('finished')).toMatchObject(written.receipts);
    expect((await runtime.verify('finished', { head: written.trust.head })).problems).toEqual([]);
  });

  test('an automation has its run under its key, and runs anew on its grant', async () => {
    expect(await automations.run('goodwill', runFor('goodwill-1'))).toMatchObject(written.run);
    expect(store.paymentsFor('goodwill-1')).toHaveLength(1);
    const run = await automations.run('goodwill', runFor('goodwill-2'));
    expect(run.status).toBe('completed');
    expect(store.paymentsFor('goodwill-2')).toHaveLength(1);
    for (const { id } of [written.run, run])
      expect((await runtime.verify(id)).problems).toEqual([]);
  });

  test('an export verifies, and a changed one does not', async () => {
    const { exported, trust } = written;
    expect(await offline.verifyExport(exported, trust)).toMatchObject({ ok: true });
    expect(await offline.verifyExport(await runtime.export('finished'), trust)).toMatchObject({
      ok: true,
    });
    const forged = JSON.parse(JSON.stringify(exported).replaceAll('Refunded 50', 'Refunded 5'));
    expect(await offline.verifyExport(forged, trust)).toMatchObject({ ok: false });
  });

  test('the release refuses the migrated store, even for a session that only it wrote', async () => {
    const old = await openDesk(release, store);
    onTestFinished(old.stop);
    await expect(old.runtime.receipts('finished')).rejects.toMatchObject({
      code: 'journal_format_unsupported',
      message: expect.stringContaining('upgrade Tollgate'),
    });
  });

  test("the release refuses a newer format, and otherwise reads what today's code wrote", async () => {
    await finish('continued');
    await runtime.run(refundIn('new', 50));
    const old = await openDesk(release, store);
    onTestFinished(old.stop);
    const { publicKeys } = written.trust;
    const refusal = { code: 'journal_format_unsupported' };

    for (const sessionId of ['continued', 'new']) {
      const exported = await runtime.export(sessionId);
      const { problems } = await old.offline.verifyExport(exported, { publicKeys });
      if (newestFormatIn(exported) > newestFormatIn(written.exported)) {
        expect(new Set(problems.map(({ code }) => code))).toEqual(new Set(['format_unsupported']));
        await expect(old.runtime.receipts(sessionId)).rejects.toMatchObject(refusal);
        await expect(old.runtime.resume(sessionId)).rejects.toMatchObject(refusal);
        await expect(old.runtime.run(refundIn(sessionId, 50))).rejects.toMatchObject(refusal);
      } else {
        expect(problems).toEqual([]);
        // The events are of its format, but the store around them may be of a newer one.
        const receipts = await runtime.receipts(sessionId);
        await old.runtime.receipts(sessionId).then(
          (read) => expect(receipts).toMatchObject(read),
          (error) => expect(error).toMatchObject(refusal),
        );
      }
      expect(await finish(sessionId)).toHaveLength(1);
    }
  });
});
