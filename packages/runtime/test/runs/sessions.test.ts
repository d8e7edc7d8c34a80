import { OperationContext, PortFailure } from '@tollgate/ports';
import { createRuntime } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { describe, expect, test, vi } from 'vitest';
import { localSessionFactory } from '../../src/setup/local-factory.ts';
import { resolveAgents } from '../../src/agent/agent.ts';
import { lastLines, pay, refundAgent } from './fixtures.ts';

const operation = (terms) =>
  new OperationContext({
    operationId: 'op',
    executionId: 'ex',
    deadline: Infinity,
    signal: new AbortController().signal,
    ...terms,
  });

const localFactory = (main = {}) => localSessionFactory(resolveAgents(main), {});

async function localSessions() {
  const factory = localFactory();
  const lease = await factory.establishDelegation(operation(), { agent: 'main' });
  return { factory, lease, ...(await factory.create(operation(), { agent: 'main' }, { lease })) };
}

test('a conversation gives a new session its past, and takes each finished turn', async () => {
  const batches = [];
  const conversation = {
    loadRecent: async () => batches.flatMap(({ messages }) => messages),
    append: async (_operation, batch) => void batches.push(batch),
  };
  const { runtime, model } = refundAgent([pay(1), 'One.', 'Two.', 'Three.', 'Four.'], {
    conversations: () => ({ conversation }),
  });
  await runtime.run({ text: 'First', conversationId: 'c' });
  await runtime.run({ text: 'Second', conversationId: 'c', sessionId: 's' });
  await runtime.run({ text: 'Third', conversationId: 'c', sessionId: 's' });
  expect(lastLines(model)).toEqual([
    'user: First',
    'assistant: refund{"order":"7","amount":1}',
    'tool: paid 1',
    'assistant: One.',
    'user: Second',
    'assistant: Two.',
    'user: Third',
  ]);
  await runtime.run({ text: 'Apart' });
  expect(lastLines(model)).toEqual(['user: Apart']);
  expect(new Set(batches.map(({ idempotencyKey }) => idempotencyKey)).size).toBe(3);
});

test('a trace gets spans with no content, and cannot fail a run', async () => {
  const append = vi.fn(() => Promise.reject(new Error('Down.')));
  const result = await refundAgent([pay(20), 'Done.'], { trace: { append } }).runtime.run({
    text: 'Go',
  });
  expect(result.status).toBe('completed');
  const spans = append.mock.calls.flatMap(([, sent]) => sent);
  expect(spans.map(({ kind, name, status }) => `${kind} ${name} ${status}`)).toEqual([
    'model scripted completed',
    'tool refund success',
    'model scripted completed',
    'run main completed',
  ]);
});

describe('a session factory', () => {
  test("gets the caller's credential once the execution's id is on disk, and is told of the end", async () => {
    const local = localFactory({ model: scriptedModel(['Done.']) });
    const seen = [];
    const sessionFactory = {
      ...local,
      async establishDelegation(context, scope, credential) {
        seen.push(
          (await runtime.events('s'))[1].executionId === context.executionId,
          credential.reveal(),
        );
        return local.establishDelegation(context, scope);
      },
      revokeDelegation: async () => void seen.push('revoked'),
    };
    const runtime = createRuntime({ sessionFactory });
    expect(
      (await runtime.run({ sessionId: 's', text: 'Go', authority: { credential: 'bearer' } }))
        .status,
    ).toBe('completed');
    expect(seen).toEqual([true, 'bearer', 'revoked']);
  });

  test('that fails leaves the session resumable', async () => {
    const local = localFactory({ model: scriptedModel(['Done.']) });
    const create = vi
      .fn(local.create)
      .mockRejectedValueOnce(
        new PortFailure({ kind: 'unavailable', code: 'DOWN', message: 'Down.', commit: 'unknown' }),
      );
    const runtime = createRuntime({ sessionFactory: { ...local, create } });
    expect((await runtime.run({ sessionId: 's', text: 'Go' })).failure.class).toBe('DOWN');
    expect((await runtime.resume('s')).status).toBe('completed');
  });
});

describe('the local factory', () => {
  const input = { executionId: 'ex', operationId: 'op', requestId: 'r', value: 'yes' };

  test('has no subagents without a child runner, and honours only its own lease', async () => {
    const { factory, lease, subagent } = await localSessions();
    await expect(subagent.execute(operation(), {})).rejects.toMatchObject({
      kind: 'unavailable',
      code: 'SUBAGENT_LINK_NOT_CONFIGURED',
    });
    expect((await factory.renewDelegation(operation(), lease)).revision).toBe(2);
    await expect(
      factory.revokeDelegation(operation({ executionId: 'other' }), lease),
    ).rejects.toMatchObject({ code: 'DELEGATION_EXECUTION_MISMATCH' });
  });

  test('takes one answer to a prepared question, if all three ids match', async () => {
    const { factory, interaction } = await localSessions();
    await interaction.prepare(operation(), 'r');
    for (const id of ['executionId', 'operationId', 'requestId']) {
      await expect(
        factory.submitInput(operation(), { ...input, [id]: 'other' }),
      ).rejects.toMatchObject({ kind: 'not_found' });
    }
    await factory.submitInput(operation(), input);
    await expect(factory.submitInput(operation(), input)).rejects.toMatchObject({
      kind: 'conflict',
    });
    expect(await interaction.wait(operation(), 'r')).toBe('yes');
  });

  test('ends a wait on an answer, a cancel, a deadline, or the end of the execution', async () => {
    const { factory, lease, interaction } = await localSessions();
    const controller = new AbortController();
    const contexts = {
      r: operation(),
      c: operation({ signal: controller.signal }),
      d: operation({ deadline: Date.now() + 20 }),
      e: operation(),
    };
    for (const id of Object.keys(contexts)) await interaction.prepare(operation(), id);
    const waits = Object.entries(contexts).map(([id, context]) =>
      interaction.wait(context, id).catch(({ kind }) => kind),
    );
    await factory.submitInput(operation(), input);
    controller.abort();
    expect(await Promise.all(waits.slice(0, 3))).toEqual(['yes', 'canceled', 'timeout']);
    await factory.revokeDelegation(operation(), lease);
    expect(await waits[3]).toBe('not_found');
  });

  test('holds 10,000 pending questions and no more', async () => {
    const { interaction } = await localSessions();
    for (let index = 0; index < 10_000; index++)
      await interaction.prepare(operation(), `r${index}`);
    await expect(interaction.prepare(operation(), 'r')).rejects.toMatchObject({
      kind: 'rate_limited',
    });
  });
});
