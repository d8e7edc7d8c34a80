import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testData } from '@tollgate/presets/test-data';
import { describe, expect, it } from 'vitest';
import { bridged } from '../ai-sdk.ts';
import { ask, raw } from '../provider.ts';

const FINISH_REASONS = {
  end_turn: 'stop',
  STOP: 'stop',
  completed: 'stop',
  tool_use: 'stop',
  refusal: 'refusal',
  SAFETY: 'refusal',
  RECITATION: 'refusal',
};

const joined = (items, type) => items.map((item) => (item.type === type ? item.text : '')).join('');

function framed(path) {
  const lines = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  const frames = lines.map((line) => {
    const { type } = JSON.parse(line);
    return `${type ? `event: ${type}\n` : ''}data: ${line}\n\n`;
  });
  return frames.join('');
}

/** The summaries of one of OpenAI's reasoning items are parts of their own, but count once. */
function countSigned(parts) {
  const signed = parts
    .flatMap((part) => Object.values(part.opaque?.metadata ?? {}))
    .filter(
      (f) => f.signature ?? f.redactedData ?? f.thoughtSignature ?? f.reasoningEncryptedContent,
    );
  return new Set(signed.map((fields) => fields.itemId ?? fields)).size;
}

describe.each([
  ['anthropic', 'anthropic'],
  ['anthropic-v3', 'anthropic'],
  ['gemini', 'gemini'],
  ['openai-responses', 'openai-responses'],
])('%s', (api, folderName) => {
  const folder = testData('provider-streams', folderName);
  const expectations = JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));

  it('has an expected result for every recording', () => {
    const recordings = readdirSync(folder).filter((name) => name.endsWith('.jsonl'));
    expect(recordings).not.toEqual([]);
    expect(Object.keys(expectations).sort()).toEqual(recordings.sort());
  });

  it.each(Object.entries(expectations))('%s gives its expected result', async (name, expected) => {
    const recording = framed(join(folder, name));
    const { model } = await bridged(api, raw(recording));
    const deltas = [];
    const pending = ask(model(), { onDelta: (delta) => deltas.push(delta) });
    if (expected.error) {
      expect(expected.error).toContain('exceeded your current quota');
      await expect(pending).rejects.toMatchObject({ code: 'quota_exceeded' });
      return;
    }
    const { parts, finishReason, usage } = await pending;
    // The expected results leave out Claude's count of its thinking.
    const thinking = Number(/"thinking_tokens":(\d+)/.exec(recording)?.[1] ?? 0);
    const { input, output, reasoning = thinking, cacheRead = 0 } = expected.usage;
    const calls = parts.filter((part) => part.type === 'tool_call');
    expect(joined(parts, 'text')).toBe(expected.text);
    expect(joined(deltas, 'text_delta')).toBe(expected.text);
    expect(joined(parts, 'reasoning')).toBe(expected.reasoning);
    expect(joined(deltas, 'reasoning_delta')).toBe(expected.reasoning);
    expect(
      calls.map((call) => ({ name: call.name, arguments: JSON.parse(call.arguments || '{}') })),
    ).toEqual(expected.toolCalls);
    expect(finishReason).toBe(calls.length > 0 ? 'tool_calls' : FINISH_REASONS[expected.finish]);
    expect(countSigned(parts)).toBe(expected.signatures ?? 0);
    expect({ reasoningTokens: 0, cacheReadTokens: 0, ...usage }).toMatchObject({
      inputTokens: input,
      // Gemini counts reasoning apart from the output.
      outputTokens: api === 'gemini' ? output + reasoning : output,
      reasoningTokens: reasoning,
      cacheReadTokens: cacheRead,
    });
  });
});
