import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { ask, chunk, event, failureOf, provider, raw, SSE, stream } from './provider.ts';

const read = async (reply, request) => ask((await provider(reply)).model(), request);
const piece = (place, name, args) => ({ ...place, function: { name, arguments: args } });
const _ = undefined;

describe('tool calls', () => {
  // prettier-ignore
  it.each([
    ['have no index', [piece({ id: 'a' }, 'f', '{"x"'), piece({ id: 'b' }, 'g', '{'), piece({ id: 'a' }, _, ':1}'), piece({ id: 'b' }, _, '}')], ['a f {"x":1}', 'b g {}']],
    ['have no id', [piece({ index: 0 }, 'f', '{'), piece({ index: 1 }, 'g', '{}'), piece({ index: 0 }, _, '}')], ['- f {}', '- g {}']],
    ['have neither', [piece({}, 'f', '{"x"'), piece({}, _, ':1}'), piece({}, 'f', '{"x":2}'), piece({}, 'g', '')], ['- f {"x":1}', '- f {"x":2}', '- g ']],
    ['share index 0', [piece({ index: 0, id: 'a' }, 'f', '{}'), piece({ index: 0, id: 'b' }, 'f', '{'), piece({ index: 0 }, _, '}')], ['a f {}', 'b f {}']],
    ['share an id', [piece({ index: 0, id: 'a' }, 'f', '{'), piece({ index: 1, id: 'a' }, 'f', '{}'), piece({ index: 0, id: 'a' }, _, '}')], ['a f {}', 'a f {}']],
    ['repeat their id and name', [piece({ index: 0, id: 'a' }, 'f', '{'), piece({ index: 0, id: 'a' }, 'f', '}')], ['a f {}']],
    ['blank their id and name', [piece({ index: 3, id: 'a' }, 'f', '{'), piece({ index: 3, id: '' }, '', '}'), piece({ index: 4 }, null, null)], ['a f {}']],
    ['give their id late', [piece({ index: 0 }, 'f', '{'), piece({ index: 0, id: 'a' }, _, '}')], ['a f {}']],
    ['split their name', [piece({ index: 0, id: 'a' }, 'get_', ''), piece({ index: 0 }, 'time', '{}')], ['a get_time {}']],
    ['send parsed arguments', [piece({ id: 'a' }, 'f', { x: 1 })], ['a f {"x":1}']],
  ])('are assembled from fragments that %s', async (_title, fragments, expected) => {
    const chunks = fragments.map((fragment) => chunk({ tool_calls: [fragment] }));
    const { parts, finishReason } = await read(stream(...chunks, chunk({}, 'stop')));
    expect(parts.map((call) => `${call.providerId ?? '-'} ${call.name} ${call.arguments}`)).toEqual(expected);
    expect(finishReason).toBe('tool_calls');
  });

  it('are never repaired when cut off', async () => {
    const reply = stream(chunk({ tool_calls: [piece({ id: 'a' }, 'f', '{"x":')] }, 'length'));
    expect(await read(reply)).toMatchObject({
      parts: [{ arguments: '{"x":' }],
      finishReason: 'length',
    });
  });
});

describe('a stream', () => {
  const whole = event(chunk({ content: 'é😀' }, 'stop'));

  it.each([
    ['CRLF', whole.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\uFEFF${whole}`],
    ['no last blank line', whole.trim()],
    ['comments, pings and empty events', `: hi\n\nevent: ping\ndata: hi\n\ndata:\n\n${whole}`],
    ['chunks with no choices', `data: {"choices":null}\n\ndata: null\n\n${whole}`],
  ])('with %s reads as a clean one, byte by byte', async (_title, body) => {
    const { parts } = await read((response) => {
      response.writeHead(200, SSE);
      for (const byte of Buffer.from(body)) response.write(Buffer.of(byte));
      response.end();
    });
    expect(parts).toEqual([{ type: 'text', text: 'é😀' }]);
  });

  it('that stays open after its last event is answered, and then dropped', async () => {
    let closed;
    const { finishReason } = await read((response) => {
      closed = once(response, 'close');
      response.writeHead(200, SSE).write(`${whole}data: [DONE]\n\n`);
    });
    expect(finishReason).toBe('stop');
    await closed;
  });

  it('gives reasoning once when it comes under both names', async () => {
    const { parts } = await read(stream(chunk({ reasoning: 'a', reasoning_content: 'a' }, 'stop')));
    expect(parts).toMatchObject([{ type: 'reasoning', text: 'a' }]);
  });

  it('counts reasoning as output where only the total has it', async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 40 };
    const response = await read(stream(chunk({}, 'stop'), { usage }));
    expect(response.usage).toEqual({ inputTokens: 10, outputTokens: 30 });
  });

  it('ends with the error of a listener that throws, and is not retried', async () => {
    const { model, requests } = await provider(raw(whole));
    const mistake = new Error('listener');
    const onDelta = () => {
      throw mistake;
    };
    expect(await failureOf(model({ maxRetries: 2 }), { onDelta })).toBe(mistake);
    expect(requests).toHaveLength(1);
  });
});
