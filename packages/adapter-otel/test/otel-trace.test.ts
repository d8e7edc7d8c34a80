import { context, propagation, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import {
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-node';
import { createRuntime, defineTool, PortFailure, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { afterAll, beforeEach, expect, test } from 'vitest';
import { otelTrace } from '../src/index.ts';

const exporter = new InMemorySpanExporter();
const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
provider.register();
afterAll(() => [context, propagation, trace].forEach((api) => api.disable()));
beforeEach(() => exporter.reset());

const call = (name, args = {}) => ({ calls: [{ name, args }] });

function agent(script, { execute = () => 'PRIVATE result', ...options } = {}) {
  const input = { type: 'object' };
  return createRuntime({
    journal: memoryJournal(),
    model: scriptedModel(script),
    instructions: 'PRIVATE instructions',
    tools: [defineTool({ name: 'refund', description: 'Pay', input, effect: 'external', execute })],
    policy: [{ decision: 'allow' }],
    trace: otelTrace({ providerName: 'scripted' }),
    ...options,
  });
}

/** Each finished span as its path from the root. */
function paths() {
  const spans = exporter.getFinishedSpans();
  const pathOf = ({ name, parentSpanContext }) => {
    const parent = spans.find((span) => span.spanContext().spanId === parentSpanContext?.spanId);
    return parent ? `${pathOf(parent)} > ${name}` : name;
  };
  return spans.map(pathOf);
}

test("a run's spans nest under its caller's, and a subagent's under its parent's", async () => {
  const script = [
    call('delegate', { agent: 'clerk', task: 'Pay' }),
    call('refund'),
    'Paid',
    'Done',
  ];
  const runtime = agent(script, { agents: { clerk: {} } });
  await provider.getTracer('app').startActiveSpan('request', async (span) => {
    await runtime.run({ text: 'Go' });
    span.end();
  });
  const main = 'request > invoke_agent main';
  const clerk = `${main} > invoke_agent clerk`;
  expect(paths()).toEqual([
    `${main} > chat scripted`,
    `${clerk} > chat scripted`,
    `${clerk} > execute_tool refund`,
    `${clerk} > chat scripted`,
    clerk,
    `${main} > execute_tool delegate`,
    `${main} > chat scripted`,
    main,
    'request',
  ]);
});

test('spans nest also where the trace is not told that a run begins', async () => {
  const { append } = otelTrace();
  await agent([call('refund'), 'Done'], { trace: { append } }).run({ text: 'Go' });
  const main = 'invoke_agent main';
  const chat = `${main} > chat scripted`;
  expect(paths()).toEqual([chat, `${main} > execute_tool refund`, chat, main]);
});

test('spans follow the conventions, and hold no content', async () => {
  const usage = { inputTokens: 12, outputTokens: 3, cacheReadTokens: 8 };
  let time = 1_900_000_000_000;
  const script = [{ ...call('refund', { note: 'PRIVATE' }), usage }, 'PRIVATE answer'];
  const runtime = agent(script, { now: () => (time += 1000) });
  const { startedAt } = await runtime.run({ sessionId: 'ticket', text: 'PRIVATE message' });
  const [receipt] = await runtime.receipts('ticket');

  const spans = exporter.getFinishedSpans();
  expect(spans[0]).toMatchObject({
    kind: SpanKind.CLIENT,
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.provider.name': 'scripted',
      'gen_ai.request.model': 'scripted',
      'gen_ai.conversation.id': 'ticket',
      'gen_ai.usage.input_tokens': 12,
      'gen_ai.usage.output_tokens': 3,
      'gen_ai.usage.cache_read.input_tokens': 8,
    },
  });
  expect(spans[1].attributes).toMatchObject({
    'gen_ai.tool.name': 'refund',
    'gen_ai.tool.call.id': receipt.id,
  });
  expect(spans[3].attributes['gen_ai.agent.name']).toBe('main');
  expect(spans[3].startTime).toEqual([startedAt / 1000, 0]);
  const told = spans.map(({ name, attributes, events, status }) => [
    name,
    attributes,
    events,
    status,
  ]);
  expect(JSON.stringify(told)).not.toContain('PRIVATE');
});

test('failures are errors with a code and no message', async () => {
  const terms = { kind: 'rate_limited', message: 'PRIVATE', commit: 'not_committed' };
  const execute = () => Promise.reject(new Error('PRIVATE'));
  const script = [call('refund'), new PortFailure({ code: 'rate_limited', ...terms })];
  await agent(script, { execute }).run({ text: 'Go' });
  const error = { code: SpanStatusCode.ERROR };
  expect(
    exporter.getFinishedSpans().map(({ attributes, status }) => [attributes['error.type'], status]),
  ).toEqual([
    [undefined, { code: SpanStatusCode.UNSET }],
    ['failure', error],
    ['rate_limited', error],
    ['rate_limited', error],
  ]);
});

test('a run that waits for a person is not an error', async () => {
  await agent([call('refund')], { policy: [] }).run({ text: 'Go' });
  expect(exporter.getFinishedSpans().at(-1)).toMatchObject({
    attributes: { 'tollgate.status': 'waiting' },
    status: { code: SpanStatusCode.UNSET },
  });
});
