import { OperationContext, PortFailure } from '@tollgate/ports';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scriptedModel, scriptedModelServer } from '../src/index.ts';

const user = (text) => ({ role: 'user', text });
const call = (id, args = '{}') => ({ type: 'tool_call', id, name: 'add', arguments: args });
const assistant = (...parts) => ({ role: 'assistant', parts });
const result = (callId) => ({ role: 'tool', callId, tool: 'add', text: '3', isError: false });
const hello = user('Hello');
const media = (message, mimeType, data = 'AQID') => ({ ...message, media: [{ mimeType, data }] });

function ask(model, messages = [hello], { signal = new AbortController().signal, onDelta } = {}) {
  const terms = { operationId: 'o', executionId: 'e', deadline: Infinity, signal };
  const request = { instructions: '', messages, tools: [] };
  return model.generate(new OperationContext(terms), request, onDelta ?? (() => {}));
}

describe('scriptedModel', () => {
  it('plays each kind of step in order', async () => {
    const calls = [
      { name: 'add', args: { a: 1 }, id: 'p1' },
      { name: 'add', args: '{"a' },
    ];
    const model = scriptedModel([{ calls }, new Error('down'), async () => () => 'Done']);
    expect(await ask(model)).toMatchObject({
      model: 'scripted',
      finishReason: 'tool_calls',
      parts: [{ arguments: '{"a":1}', providerId: 'p1' }, { arguments: '{"a' }],
    });
    await expect(ask(model)).rejects.toThrow('down');
    expect(() => model.assertDone()).toThrow('only 2 of 3 steps');
    expect(await ask(model)).toMatchObject({
      parts: [{ type: 'text', text: 'Done' }],
      usage: { inputTokens: 2, outputTokens: 1 },
    });
    model.assertDone();
  });

  it('streams text in several deltas, each well formed', async () => {
    const texts = [];
    await ask(scriptedModel(['a😀\n😀b']), [hello], { onDelta: ({ text }) => texts.push(text) });
    expect(texts).toEqual(['a', '😀', '\n', '😀', 'b']);
  });

  it('uses a lone function for every request, and keeps each request as it was', async () => {
    const model = scriptedModel(({ messages }) => `${messages.length}`);
    const messages = [hello];
    await ask(model, messages);
    messages.push(hello);
    expect((await ask(model, messages)).parts[0].text).toBe('2');
    expect(model.requests.map((request) => request.messages.length)).toEqual([1, 2]);
  });

  it('fails a request with no step left, and remembers it', async () => {
    const model = scriptedModel([]);
    await expect(ask(model)).rejects.toMatchObject({ code: 'script_exhausted' });
    expect(() => model.assertDone()).toThrow('no step is left for request 1');
  });

  it('is cancelled while a step is pending, and between deltas', async () => {
    const model = scriptedModel([() => new Promise(() => {}), 'A long answer']);
    const first = new AbortController();
    const pending = ask(model, [hello], { signal: first.signal });
    first.abort();
    await expect(pending).rejects.toMatchObject({ code: 'CANCELED' });
    const second = new AbortController();
    const streaming = ask(model, [hello], { signal: second.signal, onDelta: () => second.abort() });
    await expect(streaming).rejects.toMatchObject({ code: 'CANCELED' });
  });

  it('takes and reports media, which needs no words with it', async () => {
    const model = scriptedModel(['Done'], { acceptsAudio: true });
    const messages = [
      media(user(''), 'audio/wav'),
      media(hello, 'application/pdf'),
      assistant(call('a')),
      media(result('a'), 'image/png'),
    ];
    await ask(model, messages);
    expect(model).toMatchObject({ acceptsAudio: true, requests: [{ messages }] });
  });

  it.each([
    ['call a has no result', [hello, assistant(call('a'))]],
    ['should be the result of call a', [hello, assistant(call('a')), hello, result('a')]],
    ['result of call a', [hello, assistant(call('a'), call('b')), result('b'), result('a')]],
    ['a result with no call', [hello, assistant(call('a')), result('a'), result('a')]],
    ['a blank user message', [user(' \n')]],
    ['not a JSON object', [hello, assistant(call('a', '[]')), result('a')]],
    ['a lone surrogate', [user('\ud83d')]],
    ['ends on an assistant message', [hello, assistant({ type: 'text', text: 'Hi' })]],
    ['is empty', []],
    ['not base64', [media(hello, 'image/png', 'data:image/png;base64,AQID')]],
    ['unknown type image/svg+xml', [media(hello, 'image/svg+xml')]],
    ['has audio', [media(hello, 'audio/wav')]],
    ['not a known image', [hello, assistant(call('a')), media(result('a'), 'application/pdf')]],
    ['assistant message with media', [hello, media(assistant(), 'image/png'), hello]],
  ])('refuses a history: %s', async (fault, messages) => {
    const model = scriptedModel(() => 'Done');
    await expect(ask(model, messages)).rejects.toThrow(fault);
    expect(() => model.assertDone()).toThrow(fault);
  });
});

describe('scriptedModelServer', () => {
  const question = { role: 'user', content: 'Hello' };
  const saying = (...content) => ({ role: 'user', content });
  const image = (url) => ({ type: 'image_url', image_url: { url } });
  const exchange = (id, name = 'add') => [
    { role: 'assistant', tool_calls: [{ id, function: { name, arguments: '{}' } }] },
    { role: 'tool', tool_call_id: id, content: '3' },
  ];

  async function start(script, options) {
    const server = await scriptedModelServer(script, options);
    onTestFinished(() => server.close());
    const post = (messages, headers, tools) =>
      fetch(`${server.baseUrl}/chat/completions`, {
        method: 'POST',
        headers,
        body: JSON.stringify({ model: 'm', stream: true, messages, tools }),
      });
    return { server, post };
  }

  it('gives steps a model request, and streams their answer', async () => {
    const { server, post } = await start([{ calls: [{ name: 'add', args: {} }] }]);
    const response = await post([{ role: 'system', content: 'Add.' }, question, ...exchange('a')]);
    expect(await response.text()).toMatch(/"id":"call_1".*"tool_calls".*data: \[DONE\]\n\n$/s);
    expect(server.requests).toMatchObject([
      { instructions: 'Add.', messages: [hello, assistant(call('a')), result('a')] },
    ]);
    server.assertDone();
  });

  it.each([{}, { type: 'object' }, { type: 'object', properties: {}, oneOf: [] }])(
    'answers 400 to the tool schema %j',
    async (parameters) => {
      const { server, post } = await start(() => 'Done');
      const response = await post([question], {}, [{ function: { name: 'add', parameters } }]);
      expect(response.status).toBe(400);
      expect(() => server.assertDone()).toThrow('not a plain object');
    },
  );

  it('answers 401 to another key', async () => {
    const { post } = await start(['Done'], { apiKey: 'right' });
    expect((await post([question], { authorization: 'Bearer wrong' })).status).toBe(401);
    expect((await post([question], { authorization: 'Bearer right' })).status).toBe(200);
  });

  it('sends a port failure with the status of its kind, and any other error as 500', async () => {
    const busy = { kind: 'rate_limited', code: 'busy', message: 'Busy', commit: 'not_committed' };
    const { post } = await start([new PortFailure(busy), new Error('down')]);
    expect((await post([question])).status).toBe(429);
    expect((await post([question])).status).toBe(500);
  });

  it.each([
    ['not portable', [question, ...exchange('a', 'files.read')]],
    ['used twice', [question, ...exchange('a'), ...exchange('a')]],
    ['assistant message is empty', [question, { role: 'assistant', content: ' ' }, question]],
    ['has no result', [question, exchange('a')[0]]],
    ['must be text', [question, exchange('a')[0], { ...exchange('a')[1], content: [image('')] }]],
    ['must start with data:image/', [saying(image('data:application/pdf;base64,AQID'))]],
    ['not base64', [saying(image('data:image/png;base64,?'))]],
    ['has audio', [saying({ type: 'input_audio', input_audio: { format: 'wav', data: 'AQID' } })]],
    ['a text part is blank', [saying({ type: 'text', text: '' })]],
  ])('answers 400: %s', async (fault, messages) => {
    const { server, post } = await start(() => 'Done');
    expect((await post(messages)).status).toBe(400);
    expect(() => server.assertDone()).toThrow(fault);
  });
});
