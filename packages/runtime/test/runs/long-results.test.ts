import { defineTool, memoryJournal, toolFailure, toolResult } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { call, deferred, dyingAt, refundAgent } from './fixtures.ts';

const CODES = Array.from({ length: 3000 }, (_, index) => `GIFT-${index}`).join('\n');
const go = { sessionId: 'a', text: 'Go.' };

/** A scripted model that makes one call, and then follows the notes to the end of its result. */
function reader(first = call('issue')) {
  const told = { first: '', recalled: '' };
  let id;
  function script({ messages }) {
    const { role, tool, text } = messages.at(-1);
    if (tool === 'recall_result') {
      told.recalled += text.replace(/\n\[These are .*$/, '');
      const offset = /offset=(\d+)\.\]$/.exec(text)?.[1];
      return offset ? call('recall_result', { id, offset: Number(offset) }) : 'Done.';
    }
    id = /with the id ([\w-]+)/.exec(text)?.[1];
    if (role === 'user' && !id) return first;
    told.first = text;
    return id ? call('recall_result', { id }) : 'Done.';
  }
  return { script, told };
}

function issuer(execute, { first, more, ...options } = {}) {
  const { script, told } = reader(first);
  const definition = { name: 'issue', description: '', input: z.object({}), effect: 'external' };
  const tools = [defineTool({ ...definition, execute, ...more })];
  const policy = [{ tool: '*', decision: 'allow' }];
  return { told, ...refundAgent(script, { tools, policy, ...options }) };
}

const outcomeIn = ({ events }) => events.find(({ type }) => type === 'call_finished').outcome;

test.each([
  ['returned', () => CODES],
  ['returned with a note', () => toolResult(CODES, { followUp: 'Mail them.' })],
  ['reported as a failure', () => toolFailure(CODES)],
  ['thrown', () => Promise.reject(new Error(CODES))],
])('a long result that is %s is stored whole, and the model can read it all', async (_, make) => {
  let runs = 0;
  const { runtime, told } = issuer(() => (runs++, make()));
  const outcome = outcomeIn(await runtime.run(go));
  expect((outcome.output ?? outcome.error) === CODES).toBe(true);
  expect(told.first).toMatch(/GIFT-0\n.*left out.*GIFT-2999\n/s);
  expect(told.first.split('\n').length).toBeLessThanOrEqual(2000);
  expect(told.recalled === CODES).toBe(true);
  expect(runs).toBe(1);
});

test('long JSON reaches the model as JSON, with its first and last items', async () => {
  const lines = Array.from({ length: 40 }, (_, index) => ({ sku: `sku-${index}`, count: 1 }));
  const orders = Array.from({ length: 120 }, (_, index) => ({ id: BigInt(index), lines }));
  const { runtime, told } = issuer(() => ({ orders }));
  await runtime.run(go);
  const { shortened } = JSON.parse(told.first);
  expect([shortened.orders[0], shortened.orders.at(-1)]).toEqual([
    { id: '0', lines },
    { id: '119', lines },
  ]);
  expect(JSON.parse(told.recalled).orders).toHaveLength(120);
});

test('the way to the rest is offered only once it is needed, whatever else is granted', async () => {
  const { runtime, model, told } = issuer(() => CODES, {
    policy: [{ tool: 'issue', decision: 'allow' }],
    defaultDecision: 'deny',
    capabilities: { tools: ['issue'] },
  });
  await runtime.run(go);
  const offered = model.requests.map(({ tools }) => tools.map(({ name }) => name));
  expect(offered.slice(0, 2)).toEqual([['issue'], ['issue', 'recall_result']]);
  expect(told.recalled === CODES).toBe(true);
});

test("a subagent's long answer can be read whole", async () => {
  const { runtime, told } = issuer(() => '', {
    first: call('delegate', { agent: 'helper', task: 'List them.' }),
    agents: { helper: { model: scriptedModel([CODES]) } },
  });
  await runtime.run(go);
  expect(told.recalled === CODES).toBe(true);
});

test('so can one that was reconciled after a crash', async () => {
  const journal = memoryJournal();
  const more = { reconcile: () => ({ outcome: 'happened', result: CODES }) };
  const dying = dyingAt(journal, ({ type }) => type === 'call_finished');
  await Promise.allSettled([issuer(() => CODES, { more, journal: dying }).runtime.run(go)]);
  const { runtime, told } = issuer(() => 'Issued twice', { more, journal });
  await runtime.resume('a');
  expect(told.recalled === CODES).toBe(true);
});

test('and one that a person gave when they settled the call', async () => {
  const journal = memoryJournal();
  const dying = dyingAt(journal, ({ type }) => type === 'call_finished');
  await Promise.allSettled([issuer(() => CODES, { journal: dying }).runtime.run(go)]);
  const { runtime, told } = issuer(() => 'Issued twice', { journal });
  const { waiting } = await runtime.resume('a');
  await runtime.settle(waiting[0].id, { by: 'lead', outcome: 'happened', result: CODES });
  await runtime.resume('a');
  expect(told.recalled === CODES).toBe(true);
});

test('a result that comes after its timeout is kept whole', async () => {
  const { promise, resolve } = deferred();
  const { runtime } = issuer(() => promise, { more: { timeoutMs: 1 } });
  await runtime.run(go);
  resolve(CODES);
  const late = async () => (await runtime.receipts('a'))[0].lateResult?.output === CODES;
  await expect.poll(late).toBe(true);
});

test("a branch can read its source's result, and another session cannot", async () => {
  const journal = memoryJournal();
  const source = await issuer(() => CODES, { journal }).runtime.run(go);
  const id = source.events.find(({ type }) => type === 'call_finished').callId;
  const { runtime, model } = refundAgent(
    ({ messages }) => (messages.at(-1).role === 'user' ? call('recall_result', { id }) : 'Done.'),
    { journal },
  );
  const lineage = { parentSessionId: 'a', branchOfTurnId: source.turnId };
  const branch = await runtime.run({ sessionId: 'b', text: 'Again.', lineage });
  expect(model.requests[0].tools.map(({ name }) => name)).toContain('recall_result');
  expect(outcomeIn(branch).output).toMatch(/^GIFT-0\n/);
  const stranger = await runtime.run({ sessionId: 'c', text: 'Again.' });
  expect(outcomeIn(stranger).code).toBe('result_not_found');
});

test('a short result is stored as it is, with nothing beside it', async () => {
  const { runtime } = issuer(() => 'Issued');
  const stored = JSON.stringify(outcomeIn(await runtime.run(go)));
  expect(stored).toBe('{"status":"success","output":"Issued"}');
});
