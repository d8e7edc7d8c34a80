import { describe, expect, it } from 'vitest';
import { bridged, claude, uses } from './ai-sdk.ts';
import { ask, provider, raw } from './provider.ts';

const LONG = ['1790000000000000123', '98765432109876.54', '0.123456789012345678'];
const SHORT = ['0.1', '19.99', '1e+21', '0.30000000000000004', '9007199254740991'];

const callOf = async (server) => (await ask(server.model())).parts[0];

describe('arguments that a server sends as JSON', () => {
  it.each([...LONG, ...SHORT])('keep %s as it was written', async (number) => {
    const call = `{"id":"a","function":{"name":"f","arguments":{"x":[${number}]}}}`;
    const chunk = `{"choices":[{"delta":{"tool_calls":[${call}]},"finish_reason":"stop"}]}`;
    const part = await callOf(await provider(raw(`data: ${chunk}\n\n`)));
    expect(part.arguments).toBe(`{"x":[${number}]}`);
  });
});

describe('arguments that an AI SDK provider has parsed', () => {
  function gemini(number) {
    const part = `{"functionCall":{"name":"f","args":{"x":${number}}}}`;
    const chunk = `{"candidates":[{"content":{"parts":[${part}]},"finishReason":"STOP"}]}`;
    return bridged('gemini', raw(`data: ${chunk}\n\n`));
  }

  it.each(LONG)('are refused if they held %s', async (number) => {
    const { malformed } = await callOf(await gemini(number));
    expect(malformed).toMatch(new RegExp(`${Number(number)}, .*give it as text`));
  });

  it.each(SHORT)('pass with %s', async (number) => {
    const part = await callOf(await gemini(number));
    expect([part.arguments, part.malformed]).toEqual([`{"x":${number}}`, undefined]);
  });
});

it.each([...LONG, '1790000000000000000', '0.3333333333333333'])(
  'arguments that an AI SDK provider streams as text keep %s',
  async (number) => {
    const args = `{"x":${number}}`;
    const part = await callOf(await bridged('anthropic', claude([uses('f', args)], 'tool_use')));
    expect([part.arguments, part.malformed]).toEqual([args, undefined]);
  },
);
