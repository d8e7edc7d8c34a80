import { expect, test } from 'vitest';
import { jsonSchemaValidator } from '../src/schema/json-schema.ts';

test('a schema is compiled once, and its first giver cannot change it for the others', async () => {
  const given = { const: { size: 1 } };
  const validate = jsonSchemaValidator(given);
  given.const.size = 2;
  expect(jsonSchemaValidator({ const: { size: 1 } })).toBe(validate);
  expect(await validate({ size: 1 })).toEqual({ value: { size: 1 } });
});

test('only so many compiled schemas are kept', () => {
  const first = jsonSchemaValidator({ minimum: 0 });
  for (let minimum = 1; minimum <= 64; minimum++) jsonSchemaValidator({ minimum });
  expect(jsonSchemaValidator({ minimum: 0 })).not.toBe(first);
});
