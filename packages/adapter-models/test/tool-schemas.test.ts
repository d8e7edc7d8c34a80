import { expect, it } from 'vitest';
import { bridged, DONE } from './ai-sdk.ts';
import { answer, ask, provider } from './provider.ts';

const text = { type: 'string' };
const object = (properties, more) => ({ type: 'object', properties, ...more });
const toolsOf = (parameters) => [{ name: 'f', description: 'A tool', parameters }];

const shapes = {
  $schema: 'http://json-schema.org/draft-07/schema#',
  oneOf: [
    object({ kind: { const: 'file' }, path: text }, { required: ['kind', 'path'] }),
    object({ kind: { const: 'link' }, url: text }, { required: ['kind', 'url'] }),
  ],
};
const mergedShapes = object(
  { kind: { anyOf: [{ const: 'file' }, { const: 'link' }] }, path: text, url: text },
  {
    required: ['kind'],
    description: 'Give one of these sets of fields: {kind: "file", path} or {kind: "link", url}.',
  },
);
const node = object({ next: { $ref: '#/definitions/a~1b' } }, { required: ['next'] });
const plain = object(
  { $schema: text, oneOf: { oneOf: [text], default: { $schema: 1 } } },
  { required: ['oneOf'], additionalProperties: false },
);

it.each([
  ['nothing', {}, object({})],
  ['no type', { properties: { a: text } }, object({ a: text })],
  ['a plain object, whatever its fields are called', plain, plain],
  ['a oneOf in draft-07', shapes, mergedShapes],
  [
    'an anyOf of required fields',
    object({ a: text, b: text }, { anyOf: [{ required: ['a'] }, { required: ['b'] }] }),
    object({ a: text, b: text }, { description: 'Give one of these sets of fields: {a} or {b}.' }),
  ],
  [
    'an allOf',
    {
      allOf: [
        object({ a: text }, { required: ['a'] }),
        object({ a: { minLength: 1 }, b: text }, { required: ['b'] }),
      ],
    },
    object({ a: { allOf: [text, { minLength: 1 }] }, b: text }, { required: ['a', 'b'] }),
  ],
  [
    'a reference',
    { $ref: '#/definitions/a~1b', definitions: { 'a/b': node } },
    { ...node, definitions: { 'a/b': node } },
  ],
  [
    'references in a circle',
    { $ref: '#/$defs/a', $defs: { a: { allOf: [{ $ref: '#/$defs/a' }] } } },
    object({}, { $defs: { a: { allOf: [{ $ref: '#/$defs/a' }] } } }),
  ],
  [
    'a reference into a branch',
    { anyOf: [object({ a: text }), object({ b: { $ref: '#/anyOf/0/properties/a' } })] },
    object(
      { a: text, b: { $ref: '#/$defs/root_anyOf_0/properties/a' } },
      { $defs: { root_anyOf_0: object({ a: text }) } },
    ),
  ],
  [
    "draft-07's tuples",
    object({ pair: { items: [text, text], additionalItems: false } }),
    object({ pair: { prefixItems: [text, text], items: false } }),
  ],
])(
  'sends an object-rooted form of %s, and leaves the original alone',
  async (_what, schema, sent) => {
    const { model, requests } = await provider(answer('Done'));
    const original = structuredClone(schema);
    await ask(model(), { tools: toolsOf(schema) });
    expect(requests[0].body.tools[0].function.parameters).toEqual(sent);
    expect(schema).toEqual(original);
  },
);

it.each([
  ['anthropic', (tool) => tool.input_schema],
  ['gemini', (tool) => tool.functionDeclarations[0].parametersJsonSchema],
  ['openai-responses', (tool) => tool.parameters],
])('sends %s the same form', async (api, schemaOf) => {
  const { model, requests } = await bridged(api, DONE[api]);
  await ask(model(), { tools: toolsOf(shapes) });
  expect(schemaOf(requests[0].body.tools[0])).toEqual(mergedShapes);
});
