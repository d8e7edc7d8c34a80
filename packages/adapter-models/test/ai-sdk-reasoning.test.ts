import { describe, expect, it } from 'vitest';
import { fromAiSdk } from '../src/index.ts';
import { bridged, claude, DONE, gemini, responses, says, stored, thinks, uses } from './ai-sdk.ts';
import { ask, hello } from './provider.ts';

const tools = [{ name: 'f', description: 'A tool', parameters: { type: 'object' } }];
const picture = (data) => ({ ...hello, media: [{ mimeType: 'image/png', data }] });
const signaturesIn = ({ source }) => source.match(/SIGNED-\d+/g) ?? [];

const claudeStep = (signature) => claude([thinks('Hm.', signature), uses('f', '{}')], 'tool_use');
const STEPS = {
  anthropic: claudeStep,
  'anthropic-v3': claudeStep,
  gemini: (thoughtSignature) =>
    gemini({ text: 'Hm.', thought: true }, { functionCall: { name: 'f' }, thoughtSignature }),
  'openai-responses': (encrypted_content) =>
    responses(
      { type: 'reasoning', id: 'rs_1', encrypted_content },
      { type: 'message', id: 'msg_1', phase: 'commentary', text: 'Looking.' },
      {
        type: 'function_call',
        id: 'fc_1',
        call_id: 'c',
        name: 'f',
        arguments: '{}',
        status: 'completed',
      },
    ),
};

/** Takes two steps with a server that signs each response with its number. */
async function twoSteps(api) {
  const server = await bridged(api, (response) =>
    STEPS[api](`SIGNED-${server.requests.length}`)(response),
  );
  const session = server.model();
  const request = { instructions: 'Be brief.', tools, messages: [picture('AQID')] };
  const step = async (changes, model = session) => {
    const response = await ask(model, { ...request, ...changes });
    return stored(response, server.requests.length);
  };
  request.messages.push(...(await step()));
  request.messages.push(...(await step()));
  return {
    ...server,
    messages: request.messages,
    step,
    sent: () => signaturesIn(server.requests.at(-1)),
  };
}

describe.each(Object.keys(STEPS))('signed reasoning of %s', (api) => {
  it('goes back the same from a new process', async () => {
    const { step, model, messages, requests, sent } = await twoSteps(api);
    await step();
    await step({ messages: structuredClone(messages), tools: structuredClone(tools) }, model());
    expect(sent()).toEqual(['SIGNED-1', 'SIGNED-2']);
    expect(requests[3].source).toBe(requests[2].source);
  });

  it.each([
    ['the instructions change', () => ({ instructions: 'Be kind.' })],
    ['a tool changes', () => ({ tools: [{ ...tools[0], description: 'Another' }] })],
    ['an image expires', (messages) => ({ messages: messages.with(0, hello) })],
    ['an image differs', (messages) => ({ messages: messages.with(0, picture('BAUG')) })],
    ['the history is compacted', (messages) => ({ messages: messages.toSpliced(1, 2) })],
  ])('is dropped when %s, and what is made afterwards is kept', async (_when, change) => {
    const { step, messages, requests, sent } = await twoSteps(api);
    const changed = { messages, ...change(messages) };
    const next = await step(changed);
    expect(sent()).toEqual([]);
    expect(requests[2].source).not.toMatch(/Hm\.|rs_1|fc_1/);
    await step({ ...changed, messages: [...changed.messages, ...next] });
    expect(sent()).toEqual(['SIGNED-3']);
  });

  it('is kept up to the message that changed', async () => {
    const { step, messages, sent } = await twoSteps(api);
    await step({ messages: messages.with(2, { ...messages[2], text: 'other' }) });
    expect(sent()).toEqual(['SIGNED-1']);
  });

  it('never goes to another model, which gets ids of our making', async () => {
    const { step, messages, requests, sent } = await twoSteps(api);
    await step({ messages: messages.map((m) => (m.origin ? { ...m, origin: 'other' } : m)) });
    expect(sent()).toEqual([]);
    expect(requests[2].source).not.toMatch(/Hm\.|toolu_1|"c"|commentary/);
  });
});

it('drops reasoning that was made while an earlier block was left out', async () => {
  const { step, messages, sent } = await twoSteps('anthropic');
  const withoutFirst = { ...messages[1], parts: messages[1].parts.slice(1) };
  const next = await step({ messages: messages.with(1, withoutFirst) });
  await step({ messages: [...messages, ...next] });
  expect(sent()).toEqual(['SIGNED-1', 'SIGNED-2']);
});

it("gives Gemini's documented placeholder to a call whose signature was dropped", async () => {
  const { step, requests } = await twoSteps('gemini');
  await step({ instructions: 'Be kind.' });
  expect(requests[2].body.contents[1].parts).toMatchObject([
    { functionCall: { name: 'f' }, thoughtSignature: 'skip_thought_signature_validator' },
  ]);
});

it("keeps the phase of OpenAI's text when its reasoning is dropped", async () => {
  const { step, requests } = await twoSteps('openai-responses');
  await step({ instructions: 'Be kind.' });
  expect(requests[2].body.input[2]).toMatchObject({ role: 'assistant', phase: 'commentary' });
});

it('keeps each thinking block apart and in order, even an empty or a redacted one', async () => {
  const redacted = { type: 'redacted_thinking', data: 'hidden' };
  const blocks = [thinks('', 'one'), [redacted], says('So'), thinks('Hm.', 'two'), uses('f', '{}')];
  const { model, requests } = await bridged('anthropic', claude(blocks, 'tool_use'));
  await ask(model(), { messages: [hello, ...stored(await ask(model()))] });
  expect(requests[1].body.messages[1].content).toEqual([
    { type: 'thinking', thinking: '', signature: 'one' },
    redacted,
    { type: 'text', text: 'So' },
    { type: 'thinking', thinking: 'Hm.', signature: 'two' },
    { type: 'tool_use', id: 'toolu_1', name: 'f', input: {} },
  ]);
});

it('leaves out a response that was cut off while it was still thinking', async () => {
  const cutOff = claude([thinks('Hm.', 'SIGNED-1')], 'max_tokens');
  const { model, requests } = await bridged('anthropic', cutOff, DONE.anthropic);
  await ask(model(), { messages: [hello, ...stored(await ask(model())), hello] });
  expect(requests[1].body.messages.map(({ role }) => role)).toEqual(['user']);
});

it('reads only the new messages at each step', async () => {
  const { model } = await bridged('anthropic', claudeStep('SIGNED-1'));
  const session = model();
  let reads = 0;
  const first = {
    role: 'user',
    get text() {
      reads += 1;
      return 'Hello';
    },
  };
  const messages = [first, ...stored(await ask(session, { messages: [first], tools }))];
  reads = 0;
  await ask(session, { messages, tools });
  expect(reads).toBe(0);
});

it('does not repeat raw reasoning that a provider passes on itself', async () => {
  const parts = [
    { type: 'raw', rawValue: { type: 'response.reasoning_text.delta', delta: 'Hm.' } },
    { type: 'reasoning-delta', id: '0', delta: 'Hm.' },
    {
      type: 'finish',
      finishReason: { unified: 'stop' },
      usage: { inputTokens: {}, outputTokens: {} },
    },
  ];
  const doStream = async () => ({ stream: ReadableStream.from(parts) });
  const model = fromAiSdk({ specificationVersion: 'v4', provider: 'acme', modelId: 'm', doStream });
  expect((await ask(model)).parts).toMatchObject([{ type: 'reasoning', text: 'Hm.' }]);
});
