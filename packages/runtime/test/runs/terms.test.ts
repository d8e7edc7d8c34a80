import { createRuntime, RuntimeRunner } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { expect, test } from 'vitest';
import { localSessionFactory } from '../../src/sessions/local-factory.ts';
import { resolveAgents } from '../../src/setup/agents.ts';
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
