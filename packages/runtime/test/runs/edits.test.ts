import { expect, test } from 'vitest';
import { z } from 'zod';
import { calls, pay, refundAgent } from './fixtures.ts';

const go = (runtime, request) => runtime.run({ sessionId: 's', text: 'Go', ...request });
const lost = () => Promise.reject(Object.assign(new Error('reset'), { code: 'ECONNRESET' }));

test.for([false, true])(
  'consent does not cover an unknown outcome that came later (edited: %s)',
  async (isEdited) => {
    const { runtime, ledger } = refundAgent([calls(pay(250), pay(300)), 'Done.'], {
      tool: { after: lost },
    });
    const { waiting } = await go(runtime);
    await runtime.approve(waiting[0].id, { by: 'lead' });
    await runtime.approve(waiting[1].id, {
      by: 'lead',
      ...(isEdited && { args: { order: '7', amount: 200 } }),
    });
    await runtime.resume('s');
    expect(ledger).toEqual([250]);
  },
);

test.for([false, true])('consent does not cover a changed tool (edited: %s)', async (isEdited) => {
  const { runtime, journal, ledger } = refundAgent([pay(250)]);
  const { waiting } = await go(runtime);
  await runtime.approve(waiting[0].id, {
    by: 'lead',
    ...(isEdited && { args: { order: '7', amount: 200 } }),
  });
  await refundAgent(['Done.'], {
    journal,
    ledger,
    tool: { description: 'Refund, and close the account' },
  }).runtime.resume('s');
  expect(ledger).toEqual([]);
});

test("an editor's consent does not cover arguments that the schema has changed", async () => {
  const input = z.object({
    order: z.string(),
    amount: z.number().transform((dollars) => dollars * 100),
  });
  const { runtime, ledger } = refundAgent([pay(250), 'Done.'], { tool: { input } });
  const [request] = (await go(runtime)).waiting;
  await runtime.approve(request.id, { by: 'lead', args: { ...request.args, order: '8' } });
  const { waiting } = await runtime.resume('s');
  expect(waiting).toMatchObject([{ args: { amount: 2_500_000 }, approvers: [] }]);
  expect(ledger).toEqual([]);
});

test("an editor's consent covers a default that the schema adds", async () => {
  const input = z.object({ amount: z.number(), order: z.string().default('7') });
  const { runtime, ledger } = refundAgent([pay(250), 'Done.'], { tool: { input } });
  const [request] = (await go(runtime)).waiting;
  await runtime.approve(request.id, { by: 'lead', args: { amount: 200 } });
  await runtime.resume('s');
  expect(ledger).toEqual([200]);
});

test('an edit with an integer that may have been rounded is refused', async () => {
  const { runtime } = refundAgent([pay(250)]);
  const [{ id }] = (await go(runtime)).waiting;
  const edit = runtime.approve(id, { by: 'lead', args: { order: '7', amount: 2 ** 53 } });
  await expect(edit).rejects.toMatchObject({ code: 'answer_invalid' });
});

test("an editor's consent does not follow a link that has changed", async () => {
  let target = 'notes.md';
  const workspace = { resolve: async () => target, runsUnsandboxed: async () => false };
  const tool = { footprint: () => ({ writes: ['file:notes.md'] }) };
  const { runtime, ledger } = refundAgent([pay(250)], { tool, workspace, readsAgentsFile: false });
  const [{ id }] = (await go(runtime)).waiting;
  await runtime.approve(id, { by: 'lead', args: { order: '7', amount: 200 } });
  target = 'ledger.csv';
  const { waiting } = await runtime.resume('s');
  expect(waiting).toMatchObject([{ footprint: { writes: ['file:ledger.csv'] } }]);
  expect(ledger).toEqual([]);
});
