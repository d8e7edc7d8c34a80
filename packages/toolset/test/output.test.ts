import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toolFailure } from '../src/index.ts';
import { capOutput, storedResult, valueOf } from '../src/internal.ts';
import { harness, tool } from './harness.ts';

const MAX_BYTES = 50 * 1024;

test.each(['x'.repeat(MAX_BYTES), 'line\n'.repeat(2000), '\uFEFFa\r\n\0😀', ''])(
  'text within the limits is unchanged (%#)',
  (text) => {
    expect(capOutput(text)).toBe(text);
  },
);

const GAP = /\n?\[(\d+) characters left out, from offset (\d+)\]\n/;

test('one byte or one line more is shown by its two ends', () => {
  expect(capOutput(`a${'x'.repeat(MAX_BYTES - 1)}z`)).toMatch(/^ax+\n\[\d+ characters .*\]\nx+z$/);
  expect(capOutput(`${'line\n'.repeat(2000)}FATAL`)).toMatch(/^(line\n)+\[.*\]\n(line\n)+FATAL$/);
});

test('any text is stored well formed, and shown within both limits, with its gap placed rightly', () => {
  const unit = fc.constantFrom('a', 'é', '€', '😀', '\n', '\uD800', 'long'.repeat(20));
  const texts = fc
    .tuple(fc.string({ unit }), fc.string({ unit }), fc.nat(5000))
    .map(([start, repeated, count]) => start + repeated.repeat(count));
  fc.assert(
    fc.property(texts, (given) => {
      const { text, shown = text } = storedResult(given);
      expect(text === given.toWellFormed()).toBe(true);
      expect(shown.isWellFormed()).toBe(true);
      expect(Buffer.byteLength(shown)).toBeLessThanOrEqual(MAX_BYTES);
      expect(shown.replace(/\n$/, '').split('\n').length).toBeLessThanOrEqual(2000);
      if (shown === text) return;
      const [, count, offset] = GAP.exec(shown).map(Number);
      expect(shown.startsWith(text.slice(0, offset))).toBe(true);
      expect(shown.endsWith(`]\n${text.slice(offset + count)}`)).toBe(true);
    }),
    { seed: 1 },
  );
});

test('any long JSON is shown as JSON, within the limit', () => {
  const many = (value, count) => Array.from({ length: count }, () => value);
  const shapes = [
    (value) => many(value, 30_000),
    (value) => ({ first: value, rows: many({ value }, 6000), last: value }),
    (value) => Object.fromEntries(many(value, 9000).map((one, index) => [`key ${index}`, one])),
    (value) => many(many([value], 8000), 3),
    (value) => [value, '"\0😀\n'.repeat(30_000), { ['k'.repeat(60_000)]: value }],
  ];
  const values = fc.jsonValue({ maxDepth: 1 });
  fc.assert(
    fc.property(fc.constantFrom(...shapes), values, (shape, value) => {
      const { shown } = storedResult(shape(value));
      expect(Buffer.byteLength(shown)).toBeLessThanOrEqual(MAX_BYTES);
      expect(JSON.parse(shown)).toBeTypeOf('object');
    }),
    { seed: 1, numRuns: 25 },
  );
});

test('shortened JSON keeps its small fields, counts what is left out, and rounds no number', () => {
  const ids = Array.from({ length: 9000 }, (_, index) => 1790000000000000001n + BigInt(index));
  const { shown } = storedResult(`{"ids":[${ids.join()}],"next":"page-2"}`);
  expect(shown).toMatch(/^{"ids":\[1790000000000000001,.*,1790000000000009000\],"next":"page-2"}$/);
  const kept = JSON.parse(shown).ids;
  expect(kept).toContain(`[${9000 - (kept.length - 1)} items left out]`);
});

test('JSON that is nested too deeply to write again is shown as text', () => {
  expect(storedResult('['.repeat(50_000) + ']'.repeat(50_000)).shown).toMatch(/^\[.*\]$/s);
});

test.each([
  ['returned', (text) => ({ text })],
  ['reported', (text) => toolFailure(text)],
  ['thrown', (text) => Promise.reject(new Error(text))],
])('of 10 MB that is %s, the ends are stored, and it is marked partial', async (_, make) => {
  const execute = () => make(`start${'x'.repeat(1e7)}end`);
  const { outcome } = await harness([tool({ execute })]).call();
  const text = outcome.output ?? outcome.error;
  expect(text.length).toBeLessThanOrEqual(4 * 1024 * 1024);
  expect(text.length).toBeGreaterThan(2 * 1024 * 1024);
  expect(outcome.shown.length).toBeLessThanOrEqual(MAX_BYTES);
  expect(outcome.shown).toMatch(/startx.*left out.*xend/s);
  expect(outcome.partial).toBe(true);
});

test('a value that holds itself is JSON to its full depth', () => {
  const order = { customer: { orders: [] }, parcel: { box: { lines: [{ id: 7n }] } } };
  order.customer.orders.push(order);
  expect(JSON.parse(storedResult(order).text)).toEqual({
    customer: { orders: ['[Given above]'] },
    parcel: { box: { lines: [{ id: '7' }] } },
  });
});

test('a map, a set and an error show what they hold', () => {
  const output = { stock: new Map([['pens', 2]]), tags: new Set(['a']), error: new Error('Late') };
  expect(capOutput(output)).toBe('{"stock":[["pens",2]],"tags":["a"],"error":"Late"}');
});

test.each([
  ['text that looks like JSON', '{"a":1}', '{"a":1}'],
  ['empty text', '', ''],
  ['nothing', undefined, undefined],
  ['null', null, null],
  ['a number', 7, 7],
  ['a bigint', 7n, '7'],
  ['an object', { ids: [7n] }, { ids: ['7'] }],
  ['more than a model is shown', { text: 'x'.repeat(1e5) }, { text: 'x'.repeat(1e5) }],
  ['what only inspect can print', Symbol('a'), 'Symbol(a)'],
  ['more than is stored', { text: 'x'.repeat(1e7) }, expect.stringContaining('left out')],
])("a tool's own value comes back from a stored outcome: %s", async (_, value, expected) => {
  const { outcome } = await harness([tool({ execute: () => value })]).call();
  expect(valueOf(JSON.parse(JSON.stringify(outcome)))).toEqual(expected);
});

test('a failure has no value, whatever it reports', async () => {
  const { outcome } = await harness([tool({ execute: () => toolFailure({ late: true }) })]).call();
  expect(outcome).toEqual({ status: 'failure', code: 'tool_failed', error: '{"late":true}' });
  expect(valueOf(outcome)).toBeUndefined();
});
