import { expect, test } from 'vitest';
import { jsonSchemaValidator } from '../src/schema/json-schema.ts';

test('a schema in steady use is compiled once, however many others come and go', () => {
  const steady = () => jsonSchemaValidator({ type: 'string' });
  const passing = (maxLength) => jsonSchemaValidator({ type: 'string', maxLength });
  const [first, firstPassing] = [steady(), passing(0)];
  for (let count = 1; count <= 70; count++) {
    passing(count);
    expect(steady()).toBe(first);
  }
  expect(passing(0)).not.toBe(firstPassing);
});
