import { expect, test } from 'vitest';
import { fieldsOf, lostFrom, textOf, valuesOf } from '../src/facts.ts';

const lost = (describe, before, after) =>
  lostFrom(textOf(describe(before, '')), describe(after, ''));

test('a reply may gain members and items, and change its text', () => {
  const before = { id: 'a', items: [{ type: 'one', count: 1 }] };
  const after = { id: 'b', more: true, items: [{ type: 'new' }, { type: 'one', count: 2 }] };
  expect(lost(fieldsOf, before, after)).toEqual([]);
});

test.each([
  [{ id: 'a' }, {}, '.id: string'],
  [{ id: 'a' }, { id: 1 }, '.id: string'],
  [{ status: 'waiting' }, { status: 'paused' }, '.status: "waiting"'],
  [{ ok: true }, { ok: false }, '.ok: true'],
  [{ items: [] }, { items: {} }, '.items: list'],
  [[{ type: 'a', id: 1 }], [{ type: 'a' }, { type: 'b', id: 1 }], '[a].id: number'],
])('a reply of %j is not kept by %j', (before, after, fact) => {
  expect(lost(fieldsOf, before, after)).toEqual([fact]);
});

test('a printed value must stay, but for ids and times', () => {
  const before = { id: 'a'.repeat(20), startedAt: 1, summary: 'Paid 5', amount: 5 };
  const after = { id: 'b'.repeat(20), startedAt: 2, summary: 'Paid 6', amount: 6 };
  expect(lost(valuesOf, before, after)).toEqual(['.summary: "Paid 5"', '.amount: 5']);
});
