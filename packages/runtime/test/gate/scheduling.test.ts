import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { localWorkspace } from '@tollgate/adapter-local';
import { expect, onTestFinished, test } from 'vitest';
import { call, desk, refund, SESSION, tool } from './desk.ts';

const policy = [{ decision: 'allow' }];
const range = (length) => [...Array(length).keys()];

function folder() {
  const root = mkdtempSync(join(tmpdir(), 'tollgate-gate-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, 'notes'), '');
  symlinkSync('notes', join(root, 'alias'));
  return root;
}

const append = tool('append', 'write', {
  footprint: ({ path }) => ({ writes: [`file:${path}`] }),
  async execute({ path, text }, { workspace }) {
    const { bytes } = await workspace.read(path, { maxBytes: 100 });
    await workspace.write(path, Buffer.from(bytes).toString() + text);
  },
});

test('edits of one file are all kept, in order, however its path is spelt', async () => {
  const root = folder();
  const calls = ['notes', './notes', 'alias', 'sub/../notes'].map((path, text) =>
    call('append', { path, text }),
  );
  await desk([calls], { policy, tools: [append], workspace: localWorkspace(root) }).run();
  expect(readFileSync(join(root, 'notes'), 'utf8')).toBe('0123');
});

test('a link or a parent folder does not lead out of a scope', async () => {
  const root = folder();
  const calls = ['alias', 'sub/../notes', '../outside'].map((path) =>
    call('append', { path, text: 'x' }),
  );
  const capabilities = { writePaths: ['alias', 'sub'] };
  const { run, told } = desk([calls], {
    policy,
    capabilities,
    tools: [append],
    workspace: localWorkspace(root),
  });
  await run();
  expect(told()).toEqual(calls.map(() => expect.stringContaining('capability_denied')));
  expect(told().join()).not.toContain(root);
  expect(readFileSync(join(root, 'notes'), 'utf8')).toBe('');
});

test.each([
  ['reads', 'read', undefined],
  ['actions on different things', 'external', ({ index }) => ({ writes: [`order:${index}`] })],
])("eight %s overlap, and their results keep the model's order", async (_, effect, footprint) => {
  // None can end until all eight have started, and then they end last first.
  const ends = [];
  async function execute({ index }) {
    await new Promise((resolve) => ends.push(resolve) === 8 && ends.pop()());
    setImmediate(() => ends.pop()?.());
    return index;
  }
  const calls = range(8).map((index) => call('meet', { index }));
  const { run, told } = desk([calls], {
    policy,
    tools: [tool('meet', effect, { footprint, execute })],
  });
  await run();
  expect(told()).toEqual(range(8).map(String));
});

test.each([
  ['reads under a limit', 'read', {}, 3],
  ['serial reads', 'read', { concurrency: 'serial' }, 1],
  ['actions with no footprint', 'external', { repeatable: true }, 1],
])('%s run no more than they may at once', async (_, effect, overrides, most) => {
  const counts = [];
  let running = 0;
  async function execute() {
    counts.push(++running);
    for (let turn = 0; turn < 5; turn++) await yieldTurn();
    running--;
  }
  const tools = [tool('work', effect, { ...overrides, execute })];
  await desk([range(8).map(() => call('work'))], {
    policy,
    tools,
    limits: { maxParallelCalls: 3 },
  }).run();
  expect([counts.length, Math.max(...counts)]).toEqual([8, most]);
});

test('a call that awaits approval holds back the calls that conflict with it, and no others', async () => {
  const calls = [refund(250), refund(1), refund(2, '8')];
  const { runtime, run, resume, paid } = desk([calls], {
    policy: [...policy, { when: 'args.amount > 100', decision: 'ask' }],
  });
  const { waiting } = await run();
  expect(paid).toEqual([2]);
  await runtime.approve(waiting[0].id, { by: 'manager' });
  await resume();
  expect(paid).toEqual([2, 250, 1]);
});

test.each([1, 10, 1000])(
  '1,000 calls on %i orders each run once, in order, with a receipt',
  async (orders) => {
    const amounts = range(1000).map((index) => index + 1);
    const calls = amounts.map((amount) => refund(amount, String(amount % orders)));
    const { runtime, run, paid, told, receipts } = desk([calls], { policy });
    expect((await run()).finalOutput).toBe('Done');
    const byOrder = (list) => list.toSorted((left, right) => (left % orders) - (right % orders));
    expect(byOrder(paid)).toEqual(byOrder(amounts));
    expect(told()).toEqual(amounts.map((amount) => `Paid ${amount}`));
    expect(await receipts()).toHaveLength(1000);
    expect((await runtime.verify(SESSION)).ok).toBe(true);
  },
);
