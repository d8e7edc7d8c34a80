import assert from 'node:assert/strict';
import type { ModelRequest, SubagentSession } from '@tollgate/ports';
import { refusal } from '@tollgate/ports/internal';
import { EventId, RequestId } from '@tollgate/types';
import type { Message } from '@tollgate/types';
import { assertFails } from '../contract.ts';
import type { ContractCase } from '../contract.ts';
import { INSTRUCTIONS, open, subjectOf } from './subject.ts';
import type { SessionFactoryMaker } from './subject.ts';

const said = (...texts: string[]): Message[] => texts.map((text) => ({ role: 'user', text }));
const ignore = (): void => undefined;

const REQUEST: ModelRequest = {
  instructions: INSTRUCTIONS,
  messages: said('Hello'),
  tools: [{ name: 'look.up', description: 'Look up', parameters: { type: 'object' } }],
};
const EVENT = EventId.parse('event');
const SNAPSHOT = {
  snapshotId: 'snapshot',
  instructionsDigest: 'main@1',
  eventIds: [EVENT],
  tools: ['look.up'],
  estimatedTokens: 9,
};

export const sessionCases: readonly ContractCase<SessionFactoryMaker>[] = [
  {
    name: 'model: streams text, and gives calls and usage',
    async run(make) {
      const usage = { inputTokens: 7, outputTokens: 3 };
      const subject = await subjectOf(make, ({ tools: [tool] }) => ({
        text: 'Grüße 😀',
        calls: [{ name: tool?.name ?? '', args: { id: 1 } }],
        usage,
      }));
      const { model, operation } = await open(subject);
      let streamed = '';
      const response = await model.generate(operation(), REQUEST, (delta) => {
        if (delta.type === 'text_delta') streamed += delta.text;
      });
      assert.equal(streamed, 'Grüße 😀');
      assert.equal(response.model, model.name);
      assert.equal(response.finishReason, 'tool_calls');
      assert.deepEqual([response.usage.inputTokens, response.usage.outputTokens], [7, 3]);
      assert.deepEqual(
        response.parts.map((part) => ('text' in part ? part.text : part.name + part.arguments)),
        ['Grüße 😀', 'look.up{"id":1}'],
      );
    },
  },
  {
    name: 'model: reports a request that is too long by its code, and heeds a cancel',
    async run(make) {
      const code = 'context_overflow';
      const overflow = refusal('invalid', code, 'Long.');
      const { model, operation } = await open(await subjectOf(make, [overflow]));
      const canceled = operation({ signal: AbortSignal.abort(), deadline: 0 });
      await assertFails(model.generate(canceled, REQUEST, ignore), { kind: 'canceled' });
      await assertFails(model.generate(operation(), REQUEST, ignore), { code });
    },
  },
  {
    name: 'conversation: outlives its execution, gives the newest, and takes a key once',
    async run(make) {
      const subject = await subjectOf(make);
      const append = async (
        conversation: string,
        key: string,
        ...texts: string[]
      ): Promise<void> => {
        const execution = await open(subject, { conversation });
        const batch = { idempotencyKey: key, messages: said(...texts) };
        await execution.conversation.append(execution.operation(), batch);
      };
      await append('first', 'ключ', 'one', 'two');
      await append('first', 'ключ', 'again');
      await append('second', 'ключ', 'apart');
      await append('first', 'next', 'three');
      const { conversation, operation } = await open(subject, { conversation: 'first' });
      assert.deepEqual(await conversation.loadRecent(operation(), 9), said('one', 'two', 'three'));
      assert.deepEqual(await conversation.loadRecent(operation(), 2), said('two', 'three'));
      const second = await open(subject, { conversation: 'second' });
      assert.deepEqual(await second.conversation.loadRecent(second.operation(), 9), said('apart'));
    },
  },
  {
    name: 'context audit and trace: store what they are given',
    async run(make) {
      const subject = await subjectOf(make);
      const { contextAudit, trace, operation } = await open(subject, { conversation: 'first' });
      const derivation = { eventId: EVENT, method: 'model', sourceEventIds: [EVENT] } as const;
      const usage = { inputTokens: 1, outputTokens: 2 };
      const invocation = { snapshotId: 'snapshot', purpose: 'step', model: 'any', usage } as const;
      const span = { kind: 'tool', name: 'a', startedAt: 1, finishedAt: 2, status: 'ok' } as const;
      await contextAudit.snapshot(operation(), SNAPSHOT);
      await contextAudit.derivation(operation(), derivation);
      await contextAudit.modelInvocation(operation(), invocation);
      await trace.append(operation(), [span]);
      const stored = await subject.stored();
      const given = [SNAPSHOT, derivation, invocation, span];
      // A store may add members of its own.
      assert.deepEqual(
        stored,
        given.map((record, index) => ({ ...stored[index], ...record })),
      );
    },
  },
  {
    name: 'with no conversation id, conversation and context audit keep nothing',
    async run(make) {
      const subject = await subjectOf(make);
      const { conversation, contextAudit, operation } = await open(subject);
      await conversation.append(operation(), { idempotencyKey: 'key', messages: said('lost') });
      await contextAudit.snapshot(operation(), SNAPSHOT);
      assert.deepEqual(await conversation.loadRecent(operation(), 9), []);
      assert.deepEqual(await subject.stored(), []);
    },
  },
  {
    name: 'interaction: takes one answer to a prepared question, if all three ids match',
    async run(make) {
      const { factory, interaction, operation } = await open(await subjectOf(make));
      const asking = operation();
      const { executionId, operationId } = asking;
      const input = { executionId, operationId, requestId: RequestId.parse('ask'), value: 'yes' };
      await assertFails(factory.submitInput(operation(), input), { kind: 'not_found' });
      await interaction.prepare(asking, input.requestId);
      for (const id of ['executionId', 'operationId', 'requestId']) {
        const stray = { ...input, [id]: 'other' };
        await assertFails(factory.submitInput(operation(), stray), { kind: 'not_found' });
      }
      await factory.submitInput(operation(), input);
      await assertFails(factory.submitInput(operation(), input), { kind: 'conflict' });
      assert.equal(await interaction.wait(asking, input.requestId), 'yes');
    },
  },
  {
    name: 'interaction: a wait ends with its execution',
    async run(make) {
      const { factory, interaction, operation, lease } = await open(await subjectOf(make));
      const [asking, requestId] = [operation(), RequestId.parse('ask')];
      await interaction.prepare(asking, requestId);
      await Promise.all([
        assertFails(interaction.wait(asking, requestId), { kind: 'not_found' }),
        factory.revokeDelegation(operation(), lease),
      ]);
    },
  },
  {
    name: 'subagent: is the linked child runner, and unavailable without one',
    async run(make) {
      const subject = await subjectOf(make);
      const { subagent, operation } = await open(subject);
      const unlinked = { kind: 'unavailable', code: 'SUBAGENT_LINK_NOT_CONFIGURED' } as const;
      await assertFails(subagent.execute(operation(), {} as never), unlinked);
      const childRunner: SubagentSession = { execute: () => Promise.reject(new Error('Linked.')) };
      const linked = await open(subject, { childRunner });
      await assert.rejects(linked.subagent.execute(linked.operation(), {} as never), /Linked/);
    },
  },
  {
    name: 'resources: gives the instructions, and the same digest each time',
    async run(make) {
      const subject = await subjectOf(make);
      const [first, second] = [await open(subject), await open(subject)];
      const loaded = await first.resources.load(first.operation());
      assert.equal(loaded.instructions, INSTRUCTIONS);
      assert.match(loaded.digest, /^.+@.+$/);
      assert.deepEqual(await second.resources.load(second.operation()), loaded);
    },
  },
];
