import { randomUUID } from 'node:crypto';
import { jsonSchema, zodSchema } from 'ai';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { harness, tool } from './harness.ts';

/** What the handler got, or the fields that the model was told of. */
async function outcomeOf(input, args) {
  const reply = await harness([tool({ input, execute: (given) => given })]).call(args);
  if (reply.outcome) return JSON.parse(reply.outcome.output);
  expect(reply.reason).toBe('schema_validation_failed');
  return [...reply.message.matchAll(/(\S+): is not (?:an argument|allowed)/g)].map(([, at]) => at);
}

const Refund = z.object({ order: z.string(), amount: z.number() });
const refund = { order: '7', amount: 90 };
const plain = (schema) => JSON.parse(JSON.stringify(z.toJSONSchema(schema, { io: 'input' })));
const Payment = z.discriminatedUnion('by', [
  z.object({ by: z.literal('card'), dry_run: z.boolean().optional() }),
  z.object({ by: z.literal('wire') }),
]);

describe.each([
  ['zod', (schema) => schema],
  ['plain JSON Schema', plain],
  ["the AI SDK's zodSchema", zodSchema],
  [
    "the AI SDK's validate",
    (schema) =>
      jsonSchema(plain(schema), {
        validate: (value) => ({ success: true, value: schema.parse(value) }),
      }),
  ],
])('with %s', (_, as) => {
  test('a call that would lose arguments is rejected, and each is named', async () => {
    const args = { ...refund, currency: 'JPY', dry_run: true };
    expect(await outcomeOf(as(Refund), args)).toEqual(['currency', 'dry_run']);
    expect(await outcomeOf(as(Refund), refund)).toEqual(refund);
  });

  test.each([
    ['no field at all', z.object({}), { dry_run: false }, 'dry_run'],
    ['a null', Refund, { ...refund, dry_run: null }, 'dry_run'],
    ['a whole object', Refund, { ...refund, options: { dry_run: true } }, 'options'],
    ['an inner object', z.object({ a: Refund.nullable() }), { a: { ...refund, b: 1 } }, 'a.b'],
    ['a list', z.object({ a: z.array(Refund) }), { a: [refund, { ...refund, b: 1 }] }, 'a[1].b'],
    ['a tuple', z.object({ a: z.tuple([Refund]) }), { a: [{ ...refund, b: 1 }] }, 'a[0].b'],
    ['an inherited name', Refund, { ...refund, constructor: 1 }, 'constructor'],
  ])('so is one with %s', async (_, schema, args, lost) => {
    expect(await outcomeOf(as(schema), args)).toEqual([lost]);
  });

  test('so is a key of another branch of a union', async () => {
    const input = as(z.object({ pay: Payment }));
    expect(await outcomeOf(input, { pay: { by: 'wire', dry_run: true } })).toEqual(['pay.dry_run']);
    const byCard = { pay: { by: 'card', dry_run: true } };
    expect(await outcomeOf(input, byCard)).toEqual(byCard);
  });

  test.each([
    ['a record', z.record(z.string(), z.number())],
    ['any value', z.unknown()],
    ['a catchall', z.object({ b: z.number() }).catchall(z.number())],
  ])('%s takes other keys on purpose', async (_, schema) => {
    const args = { a: { b: 1, c: 2 } };
    expect(await outcomeOf(as(z.object({ a: schema })), args)).toEqual(args);
  });
});

describe('code in a schema', () => {
  const renamed = Refund.transform(({ order, amount }) => ({ id: order, cents: amount * 100 }));
  const aliased = (schema) =>
    z.preprocess(({ order_id, ...rest }) => ({ order: order_id, ...rest }), schema);
  const withId = Refund.extend({ id: z.string().default(randomUUID) });
  const Tree = z.object({
    get below() {
      return z.array(Tree).optional();
    },
  });

  test.each([
    ['renames', renamed, refund, { id: '7', cents: 9000 }],
    ['renames, wrapped', zodSchema(renamed), refund, { id: '7', cents: 9000 }],
    ['drops a field that it names', Refund.transform(({ order }) => [order]), refund, ['7']],
    ['takes an alias', aliased(Refund), { order_id: '7', amount: 90 }, refund],
    [
      'takes an alias, and generates an id',
      aliased(withId.partial({ order: true })),
      { order_id: '7', amount: 90 },
      { ...refund, id: expect.any(String) },
    ],
    [
      'keeps only the keys of a record',
      z.record(z.string(), z.unknown()).transform((all) => Object.keys(all)),
      { a: 1, b: 2 },
      ['a', 'b'],
    ],
    [
      'renames a key whose value is its default',
      zodSchema(z.object({ a: z.boolean().default(false) }).transform(({ a }) => ({ b: a }))),
      { a: false },
      { b: false },
    ],
    ['passes others on', z.looseObject({ order: z.string() }), refund, refund],
  ])('may reshape on purpose: it %s', async (_, input, args, expected) => {
    expect(await outcomeOf(input, args)).toEqual(expected);
  });

  test.each([
    ['a transform', renamed],
    ['an alias', aliased(Refund)],
    ['a generated default', withId],
    ['a date', Refund.transform((given) => ({ ...given, at: new Date() }))],
    ['a value of its own', Refund.transform((given) => ({ ...given, dry_run: false }))],
    ['the first branch that fits', z.union([Refund, Refund.extend({ dry_run: z.boolean() })])],
    ['a pipe', z.looseObject({}).pipe(Refund)],
    ['a change to its input', z.preprocess((given) => (delete given.dry_run, given), Refund)],
    [
      'a validate that knows less than its JSON Schema',
      jsonSchema(plain(Refund.extend({ dry_run: z.boolean() })), {
        validate: (value) => ({ success: true, value: Refund.parse(value) }),
      }),
    ],
  ])('cannot lose an argument behind %s', async (_, input) => {
    expect(await outcomeOf(input, { ...refund, dry_run: true })).toEqual(['dry_run']);
  });

  test('cannot lose one in a recursive schema, or __proto__ from a record', async () => {
    expect(await outcomeOf(Tree, { below: [{ below: [{ a: 1 }] }] })).toEqual([
      'below[0].below[0].a',
    ]);
    expect(await outcomeOf(z.looseObject({}), '{"__proto__":{"a":1}}')).toEqual(['__proto__']);
  });

  test('runs once for a call that has only the keys that it names', async () => {
    let runs = 0;
    await outcomeOf(
      Refund.transform(({ order }) => [order, ++runs]),
      refund,
    );
    expect(runs).toBe(1);
  });
});

describe('plain JSON Schema', () => {
  const properties = { a: {} };

  test.each([
    {},
    { type: 'object' },
    { properties, additionalProperties: true },
    { properties, unevaluatedProperties: true },
    { properties, patternProperties: { '^b': {} } },
    { properties, required: ['b'] },
    { allOf: [{ properties }, { $ref: '#/$defs/b' }], $defs: { b: { properties: { b: {} } } } },
    { properties, if: { required: ['a'] }, then: { properties: { b: {} } } },
    { anyOf: [{ properties }, { type: 'object' }] },
    { properties: { a: {}, b: { type: 'object', properties: {} } } },
  ])('may name or allow a key in any of its ways: %j', async (input) => {
    const args = { a: 1, b: { c: 1 } };
    expect(await outcomeOf(input, args)).toEqual(args);
  });

  test.each([
    { properties, patternProperties: { '^x-': {} } },
    { properties, anyOf: [{ required: ['a'] }, { required: ['c'] }] },
    { allOf: [{ properties }, { type: 'object' }] },
  ])('does not allow others by saying nothing of them: %j', async (input) => {
    expect(await outcomeOf(input, { a: 1, b: 1 })).toEqual(['b']);
  });
});
