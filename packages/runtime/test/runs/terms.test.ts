import { createRuntime, defineTool, RuntimeRunner } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { localSessionFactory } from '../../src/setup/local-factory.ts';
import { resolveAgents } from '../../src/agent/agent.ts';
import { call, ofType, pay, readTool, refundAgent } from './fixtures.ts';

const go = (runtime, request) => runtime.run({ sessionId: 's', text: 'Go', ...request });

test("a resumed run keeps its request's runtime instance, conversation, branch and caller", async () => {
  const local = localSessionFactory(
    resolveAgents({ model: scriptedModel([pay(250), 'Done.']) }),
    {},
  );
  const scopes = [];
  const sessionFactory = {
    ...local,
    create(operation, scope, links) {
      scopes.push(scope);
      return local.create(operation, scope, links);
    },
  };
  const { runtime } = refundAgent([], { sessionFactory });
  const scope = { runtimeInstanceId: 'desk-1', conversationId: 'c' };
  const { waiting } = await go(runtime, {
    ...scope,
    branch: 'b',
    authority: { caller: 'manager' },
  });
  await runtime.approve(waiting[0].id, { by: 'lead' });
  const { events } = await runtime.resume('s');

  expect(scopes).toEqual(Array(2).fill({ agent: 'main', ...scope }));
  expect(events.find(ofType('call_started')).proposal.facts.caller).toBe('manager');
  expect(new Set((await runtime.events('s')).map(({ branch }) => branch))).toEqual(new Set(['b']));
});

test('a quote keeps its label and the turn that it came from', async () => {
  const { runtime } = refundAgent(['One.', 'Two.']);
  const { turnId } = await go(runtime);
  const quotes = [{ text: 'One.', label: 'Your answer', sourceTurnId: turnId }];
  const { events } = await go(runtime, { quotes });
  expect(events.find(ofType('user_message')).quotes).toEqual(quotes);
});

test.for([
  { quotes: [{ text: 'Quoted' }] },
  { context: [{ role: 'user', text: 'Earlier' }] },
  { authority: { caller: 'manager' } },
  { conversationId: 'c' },
  { runtimeInstanceId: 'desk-1' },
  { branch: 'b' },
  { orchestration: { mayDelegate: false } },
  { lineage: { parentSessionId: 'other' } },
  { output: { type: 'object' } },
])('an invocation that is repeated with %j conflicts', async (change) => {
  const { runtime } = refundAgent(['Done.']);
  await go(runtime, { invocationId: 'i' });
  await expect(go(runtime, { invocationId: 'i', ...change })).rejects.toMatchObject({
    code: 'invocation_conflict',
  });
});

test('an invocation that is repeated with a fresh credential and signal is the same one', async () => {
  const { runtime } = refundAgent(['Done.']);
  const { runId } = await go(runtime, { invocationId: 'i', authority: { credential: 'old' } });
  const repeated = await go(runtime, {
    invocationId: 'i',
    authority: { credential: 'new' },
    abortSignal: new AbortController().signal,
  });
  expect(repeated).toMatchObject({ runId, finalOutput: 'Done.', events: [] });
});

test('with no limits given, a turn has 50 steps', async () => {
  const model = scriptedModel(() => call('lookup'));
  const { failure } = await go(new RuntimeRunner({ model, tools: [readTool()] }));
  expect(failure.class).toBe('step_budget_exhausted');
  expect(model.requests).toHaveLength(50);
});

test('with no limits given, delegation goes three deep', async () => {
  const delegate = call('delegate', { agent: 'clerk', task: 'Go' });
  const model = scriptedModel(({ messages }) => (messages.length === 1 ? delegate : 'Done.'));
  const runtime = createRuntime({ model, agents: { clerk: {} }, defaultDecision: 'allow' });
  await go(runtime);
  expect(await runtime.sessions()).toHaveLength(4);
});

test('a rejection is capped like any other result', async () => {
  const visit = defineTool({
    name: 'visit',
    description: 'Visit',
    input: z.object({ host: z.string() }),
    effect: 'network',
    footprint: ({ host }) => ({ reads: [`host:${host}`] }),
    execute: () => 'ok',
  });
  const model = scriptedModel([call('visit', { host: 'a'.repeat(200_000) }), 'Done.']);
  const { events } = await go(
    createRuntime({
      model,
      tools: [visit],
      capabilities: { hosts: ['example.com'] },
      limits: { contextWindowTokens: 1_000_000 },
    }),
  );
  expect(events.find(({ type }) => type === 'call_rejected').message.length).toBeLessThanOrEqual(
    50 * 1024,
  );
});

test.for([
  [
    'voiceAudio',
    { voiceAudio: { bytes: Buffer.from('one'), mimeType: 'audio/wav' } },
    { voiceAudio: { bytes: Buffer.from('two'), mimeType: 'audio/wav' } },
  ],
  ['tainted', {}, { tainted: true }],
])('a repeated invocation with other %s conflicts', async ([, first, second]) => {
  const { runtime } = refundAgent(['Done.']);
  await go(runtime, { invocationId: 'i', ...first });
  expect(
    await go(runtime, { invocationId: 'i', ...second }).then(
      ({ status }) => status,
      ({ code }) => code,
    ),
  ).toBe('invocation_conflict');
});

test("a repeated invocation does not report a later turn's requests", async () => {
  const { runtime } = refundAgent(['Hello.', pay(250)]);
  await go(runtime, { invocationId: 'i' });
  await go(runtime, { text: 'Refund' });
  expect((await go(runtime, { invocationId: 'i' })).waiting).toEqual([]);
});

test.for([
  ['no agent is named', {}, { orchestration: { mayDelegate: true, agents: [] } }, 'delegate'],
  ['rights have expired', { capabilities: { expiresAt: 1 } }, {}, 'refund'],
  ['no call is allowed', { capabilities: { maxCalls: 0 } }, {}, 'refund'],
])('a tool that cannot be granted is hidden: %s', async ([, options, request, tool]) => {
  const { runtime, model } = refundAgent(['Done.'], { agents: { clerk: {} }, ...options });
  await go(runtime, request);
  expect(model.requests[0].tools.map(({ name }) => name)).not.toContain(tool);
});

test('resume of a finished turn needs no model', async () => {
  const { runtime, journal } = refundAgent(['Done.']);
  await go(runtime);
  expect((await createRuntime({ journal }).resume('s')).finalOutput).toBe('Done.');
});
