import { expect, test } from 'vitest';
import { inexactNumberIn, protectNumbers, quoteNumbers, restoreNumbers } from '../src/internal.ts';

test.each([
  '1790000000000000123',
  '-9007199254740993',
  '1152921504606846976',
  '98765432109876.54',
  '9.876543210987654E+13',
  '0.10000000000000001',
  '1e400',
  '1e-400',
  '4.9e-324',
])('%s is found, and comes through a parser as it was written', (number) => {
  for (const json of [number, `[${number}]`, `{"a\\"":"\\\\","b":[1,${number},"${number}"]}`]) {
    expect(inexactNumberIn(json)).toBe(number);
    expect(restoreNumbers(JSON.stringify(JSON.parse(protectNumbers(json))))).toBe(json);
  }
  expect(JSON.parse(quoteNumbers(`{"a":\r\n\t${number}}`))).toEqual({ a: number });
});

test.each([
  '[0.1, 19.99, 1e21, 1.50, 0.30000000000000004, -0, 0e999, 1790000000000000000, 5e-324]',
  '[1.7976931348623157e308, 2.50000000000000000000]',
  '{"a":"id: 1790000000000000123","\\" 1790000000000000123":1}',
])('%s is left alone', (json) => {
  expect([inexactNumberIn(json), protectNumbers(json)]).toEqual([undefined, json]);
});

test('every double passes in the form that JSON gives it', () => {
  const doubles = Array.from({ length: 5000 }, (_, n) => Math.sin(n) * 10 ** ((n % 630) - 322));
  expect(inexactNumberIn(JSON.stringify(doubles))).toBeUndefined();
});
