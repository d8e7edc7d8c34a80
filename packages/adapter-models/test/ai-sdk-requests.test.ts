import { describe, expect, it } from 'vitest';
import { fromAiSdk } from '../src/index.ts';
import { bridged, claude, claudeEvents, DONE, events, says, stored, uses } from './ai-sdk.ts';
import { ask, failureOf, hello } from './provider.ts';

const tool = (name) => ({ name, description: 'A tool', parameters: { type: 'object' } });

describe.each(['anthropic', 'anthropic-v3'])('%s', (api) => {
  it('streams text, and counts cached tokens among the input', async () => {
    const usage = { cache_read_input_tokens: 100, cache_creation_input_tokens: 20 };
    const { model } = await bridged(api, claude([says('Hi')], 'end_turn', usage));
    const deltas = [];
    expect(await ask(model(), { onDelta: (delta) => deltas.push(delta) })).toEqual({
      model: 'claude-sonnet-4-5',
      origin: 'ai-sdk anthropic.messages claude-sonnet-4-5',
      parts: [{ type: 'text', text: 'Hi' }],
      finishReason: 'stop',
      usage: { inputTokens: 125, outputTokens: 7, cacheReadTokens: 100, cacheWriteTokens: 20 },
    });
    expect(deltas).toEqual([{ type: 'text_delta', text: 'Hi' }]);
  });

  it('sends a portable tool name, maps it back, and keeps the arguments as they came', async () => {
    const reply = (response) => {
      const [{ name }] = requests[0].body.tools;
      claude([uses(name, '{ "n": 12345678901234567890 }')], 'tool_use')(response);
    };
    const { model, requests } = await bridged(api, reply);
    expect(await ask(model(), { tools: [tool('files.read')] })).toMatchObject({
      parts: [{ name: 'files.read', arguments: '{ "n": 12345678901234567890 }' }],
      finishReason: 'tool_calls',
    });
    expect(requests[0].body.tools[0].name).toMatch(/^files_read_\w{8}$/);
  });

  it.each(['', '{"path": "a'])('never repairs arguments cut off at %j', async (text) => {
    const { model } = await bridged(api, claude([uses('f', text)], 'max_tokens'));
    expect(await ask(model())).toMatchObject({
      parts: [{ arguments: text }],
      finishReason: 'length',
    });
  });

  it('marks the instructions, the last request and this one for the cache', async () => {
    const step = claude([uses('f', '{}')], 'tool_use');
    const { model, requests } = await bridged(api, step);
    const session = model();
    const messages = [hello];
    for (let turn = 0; turn < 3; turn += 1) {
      messages.push(...stored(await ask(session, { instructions: 'Be brief.', messages }), turn));
    }
    const { system, messages: sent } = requests[2].body;
    const marked = (blocks) => blocks.some((block) => block.cache_control?.type === 'ephemeral');
    expect(marked(system)).toBe(true);
    expect(sent.map(({ content }) => marked(content))).toEqual([false, false, true, false, true]);
  });
});

it('keeps a call that was left open only if the output limit cut it off', async () => {
  const open = (reason) =>
    events(...claudeEvents([uses('f', '{"a')], reason).filter((e) => !/block_stop/.test(e.type)));
  const { model } = await bridged(
    'anthropic',
    open('max_tokens'),
    open('refusal'),
    open('tool_use'),
  );
  expect((await ask(model())).parts).toMatchObject([{ name: 'f', arguments: '{"a' }]);
  expect(await ask(model())).toMatchObject({ parts: [], finishReason: 'refusal' });
  expect(await failureOf(model())).toMatchObject({ code: 'stream_incomplete' });
});

it('sets no breakpoint when told not to, or when the user controls the cache', async () => {
  const { model, requests } = await bridged('anthropic', DONE.anthropic);
  const cacheControl = { type: 'ephemeral', ttl: '1h' };
  await ask(model({ promptCache: false }));
  await ask(model({ providerOptions: { anthropic: { cacheControl } } }));
  expect(requests[0].source).not.toContain('cache_control');
  expect(requests[1].source.match(/"cache_control":.*?}/g)).toEqual([
    `"cache_control":${JSON.stringify(cacheControl)}`,
  ]);
});

it('asks OpenAI to store nothing and to encrypt its reasoning, unless told otherwise', async () => {
  const { model, requests } = await bridged('openai-responses', DONE['openai-responses']);
  const settings = { maxOutputTokens: 99, reasoning: 'low' };
  await ask(model({ settings, providerOptions: { openai: { user: 'u' } } }));
  await ask(model({ providerOptions: { openai: { store: true } } }));
  expect(requests[0].body).toMatchObject({
    store: false,
    include: ['reasoning.encrypted_content'],
    user: 'u',
    max_output_tokens: 99,
    reasoning: { effort: 'low' },
  });
  expect(requests[1].body.store).toBe(true);
});

it.each([
  ['anthropic', (schema) => ({ output_config: { format: { schema } } })],
  ['gemini', (schema) => ({ generationConfig: { responseJsonSchema: schema } })],
  ['openai-responses', (schema) => ({ text: { format: { schema, strict: false } } })],
])('sends %s the output schema', async (api, expected) => {
  const { model, requests } = await bridged(api, DONE[api]);
  const outputSchema = { type: 'object', properties: { total: { type: 'number' } } };
  await ask(model(), { outputSchema });
  expect(requests[0].body).toMatchObject(expected(outputSchema));
});

it('gives each call an id of its own, when the provider repeats one', async () => {
  const twice = claude([uses('f', '{}'), uses('f', '{}')], 'tool_use');
  const { model, requests } = await bridged('anthropic', twice);
  await ask(model(), { messages: [hello, ...stored(await ask(model()))] });
  const [, calls, results] = requests[1].body.messages;
  const ids = calls.content.map((block) => block.id);
  expect(ids).toEqual(['toolu_1', expect.stringMatching(/^\w{9}$/)]);
  expect(results.content.map((block) => block.tool_use_id)).toEqual(ids);
});

it('leaves out blank text, and mends lone surrogates', async () => {
  const { model, requests } = await bridged('anthropic', DONE.anthropic);
  const blank = { type: 'text', text: ' \n' };
  const call = { type: 'tool_call', name: 'f', arguments: '{"a":"\\ud83d"}' };
  const messages = [
    { role: 'user', text: '\ud83d' },
    ...stored({ parts: [blank] }),
    hello,
    ...stored({ parts: [blank, call] }),
  ];
  await ask(model(), { messages, instructions: '\ud83d' });
  const types = requests[0].body.messages.map(({ content }) => content.map(({ type }) => type));
  expect(types).toEqual([['text', 'text'], ['tool_use'], ['tool_result']]);
  expect(requests[0].source).not.toContain('\\ud83d');
});

const fake = { specificationVersion: 'v4', provider: 'acme', modelId: 'm', doStream() {} };

it.each([
  [
    'model_version_unsupported',
    'acme follows the AI SDK specification v2',
    { ...fake, specificationVersion: 'v2' },
  ],
  ['model_version_unsupported', 'specification v5', { ...fake, specificationVersion: 'v5' }],
  ['model_options_invalid', "pass a provider's language model", 'anthropic/claude'],
  ['model_options_invalid', "pass a provider's language model", undefined],
  ['model_options_invalid', 'apiKey is not an option', fake, { apiKey: 'secret' }],
  ['model_options_invalid', 'prompt is not an option', fake, { settings: { prompt: [] } }],
  [
    'model_options_invalid',
    'temperature must be a number',
    fake,
    { settings: { temperature: '1' } },
  ],
  [
    'model_options_invalid',
    "under each provider's name",
    fake,
    { providerOptions: { store: true } },
  ],
])('refuses at once with %s: %s', (code, words, model, options) => {
  expect(() => fromAiSdk(model, options)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(words) }),
  );
});
