import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testData } from '@tollgate/presets/test-data';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { ask, provider, raw, SSE } from '../provider.ts';

const folder = testData('provider-streams', 'openai-chat');
const expectations = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));

function framed(name) {
  const lines = readFileSync(join(folder, name), 'utf8').split('\n').filter(Boolean);
  return Buffer.from([...lines, '[DONE]'].map((line) => `data: ${line}\n\n`).join(''));
}

/** Each write is one HTTP chunk, which the client is handed apart from the others. */
const inPieces = (bytes, sizes) => (response) => {
  // Node 24 ends a corked response before the chunks that it holds, so the socket is corked.
  response.writeHead(200, SSE).socket.cork();
  for (let start = 0, turn = 0; start < bytes.length; turn += 1) {
    response.write(bytes.subarray(start, (start += sizes[turn % sizes.length])));
  }
  response.end();
};

const joined = (items, type) => items.map((item) => (item.type === type ? item.text : '')).join('');

async function check(model, expected) {
  const deltas = [];
  const pending = ask(model, { onDelta: (delta) => deltas.push(delta) });
  if (expected.error) {
    await expect(pending).rejects.toMatchObject({
      code: 'provider_error',
      message: expect.stringContaining(expected.error),
    });
  } else {
    checkResponse(await pending, expected);
  }
  expect(joined(deltas, 'text_delta')).toBe(expected.refusal ?? expected.text);
  expect(joined(deltas, 'reasoning_delta')).toBe(expected.reasoning);
}

function checkResponse({ parts, finishReason, usage }, expected) {
  const calls = parts.filter((part) => part.type === 'tool_call');
  const details = parts.flatMap((part) => part.opaque?.details ?? []);
  expect(joined(parts, 'text')).toBe(expected.refusal ?? expected.text);
  expect(joined(parts, 'reasoning')).toBe(expected.reasoning);
  expect(calls.map((call) => ({ name: call.name, arguments: JSON.parse(call.arguments) }))).toEqual(
    expected.toolCalls,
  );
  expect(finishReason).toBe(expected.refusal ? 'refusal' : expected.finish);
  expect(details.filter((detail) => detail.signature)).toHaveLength(expected.signatures ?? 0);
  expect({
    input: usage.inputTokens,
    output: usage.outputTokens,
    reasoning: usage.reasoningTokens ?? 0,
    cacheRead: usage.cacheReadTokens ?? 0,
  }).toEqual({ reasoning: 0, cacheRead: 0, ...expected.usage });
}

it('has an expected result for every recording', () => {
  const recordings = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
  expect(recordings).not.toEqual([]);
  expect(Object.keys(expectations).sort()).toEqual(recordings.sort());
});

describe.each(Object.entries(expectations))('%s', (name, expected) => {
  const bytes = framed(name);

  it('gives its expected result', async () => {
    await check((await provider(raw(bytes))).model(), expected);
  });

  it('gives it when cut into random pieces', async () => {
    let sizes;
    const model = (await provider((response) => inPieces(bytes, sizes)(response))).model();
    const anySizes = fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1, maxLength: 40 });
    const property = fc.asyncProperty(anySizes, (drawn) => {
      sizes = drawn;
      return check(model, expected);
    });
    await fc.assert(property, { seed: 20_240, numRuns: 20, examples: [[[1]]] });
  });
});
