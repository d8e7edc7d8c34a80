import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toolFailure } from '../src/index.ts';
import { capOutput } from '../src/internal.ts';
import { harness, tool } from './harness.ts';

const MAX_BYTES = 50 * 1024;

test.each(['x'.repeat(MAX_BYTES), 'line\n'.repeat(2000), '\uFEFFa\r\n\0😀', ''])(
  'text within the limits is unchanged (%#)',
  (text) => {
    expect(capOutput(text)).toBe(text);
  },
);

test('one byte or one line more is cut, saying how much and how to get the rest', () => {
  expect(capOutput('x'.repeat(MAX_BYTES + 1), true)).toMatch(
    /x\n\[Cut after \d+ of 51201 bytes\. .*call again/,
  );
  expect(capOutput('line\n'.repeat(2001))).toMatch(/^(line\n){1999}\[Cut .*do not repeat it/);
});

test('any text comes out well formed, within both limits, and as a start of what came in', () => {
  const unit = fc.constantFrom('a', 'é', '€', '😀', '\n', '\uD800', 'long'.repeat(20));
  const texts = fc
    .tuple(fc.string({ unit }), fc.string({ unit }), fc.nat(20_000))
    .map(([start, repeated, count]) => start + repeated.repeat(count));
  fc.assert(
    fc.property(texts, (text) => {
      const capped = capOutput(text);
      expect(capped.isWellFormed()).toBe(true);
      expect(Buffer.byteLength(capped)).toBeLessThanOrEqual(MAX_BYTES);
      expect(capped.replace(/\n$/, '').split('\n').length).toBeLessThanOrEqual(2000);
      expect(text.toWellFormed().startsWith(capped.replace(/\n\[Cut .*$/, ''))).toBe(true);
      expect(capOutput(capped)).toBe(capped);
    }),
    { seed: 1 },
  );
});

test.each([
  ['returned', (text) => ({ text })],
  ['reported', (text) => toolFailure(text)],
  ['thrown', (text) => Promise.reject(new Error(text))],
])('10 MB that is %s is capped', async (_, make) => {
  const { outcome } = await harness([tool({ execute: () => make('x'.repeat(1e7)) })]).call();
  const text = outcome.output ?? outcome.error;
  expect(text.length).toBeLessThanOrEqual(MAX_BYTES);
  expect(text).toContain('[Cut after');
});

test('a map, a set and an error show what they hold', () => {
  const output = { stock: new Map([['pens', 2]]), tags: new Set(['a']), error: new Error('Late') };
  expect(capOutput(output)).toBe('{"stock":[["pens",2]],"tags":["a"],"error":"Late"}');
});
