import { openaiCompatible } from '@tollgate/adapter-models';
import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { scriptedModelServer } from '@tollgate/testing';
import { expect, onTestFinished, test } from 'vitest';
import { call, connect, fake, fakeHttp, namesOf, resultsOf, tool } from './fixtures.ts';

const withField = (schema) => ({ inputSchema: { type: 'object', properties: { field: schema } } });

test('a tool that cannot be used is reported and left out, and no schema is fetched', async () => {
  const elsewhere = await fakeHttp([]);
  const { url } = await fakeHttp([
    tool('dangling', withField({ $ref: '#/$defs/missing' })),
    tool('remote', withField({ $ref: elsewhere.url })),
    tool('circular', { inputSchema: { $ref: '#' } }),
    tool('list', { inputSchema: { type: 'array' } }),
    tool('bare', { inputSchema: undefined }),
    tool('red\u001b[31m'),
    null,
    tool('sound', { description: null, annotations: null }),
    tool('sound'),
  ]);
  const connection = await connect({ shop: { url } });
  expect(namesOf(connection)).toEqual(['shop__sound']);
  expect(connection.problems).toMatchObject(
    ['dangling', 'remote', 'circular', 'list', 'bare', 'red', '', 'sound'].map((name) => ({
      server: 'shop',
      tool: name,
      code: 'mcp_tool_invalid',
    })),
  );
  expect(connection.problems[0].message).toContain('#/$defs/missing');
  expect(connection.problems[5].message).not.toContain('\u001b');
  expect(await resultsOf(connection, call('shop__sound'))).toMatchObject([{ isError: false }]);
  expect(elsewhere.requests).toEqual([]);
});

test("a server's own keywords and formats are let be, but not a slip or a stray argument", async () => {
  const { url } = await fakeHttp([
    tool('slip', withField({ type: 'number', maximun: 100 })),
    tool('own', withField({ type: 'integer', format: 'uint32', unit: 'cents', maximum: 100 })),
  ]);
  const connection = await connect({ shop: { url } });
  expect(connection.problems).toMatchObject([
    { tool: 'slip', code: 'mcp_tool_invalid', message: expect.stringContaining('maximun') },
  ]);
  const results = [];
  for (const args of [{ field: 100 }, { field: 101 }, { field: 1, dry_run: true }])
    results.push(...(await resultsOf(connection, call('shop__own', args))));
  expect(results).toMatchObject([
    { isError: false },
    { isError: true, text: expect.stringContaining('<= 100') },
    { isError: true, text: expect.stringContaining('dry_run') },
  ]);
});

test('a provider gets portable names and object roots, and the original checks calls', async () => {
  const longName = `orders.${'find_'.repeat(15)}`;
  const inputSchema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    definitions: { pair: { type: 'array', items: [{ type: 'number' }, { type: 'string' }] } },
    oneOf: [
      { properties: { id: { type: 'string' } }, required: ['id'] },
      { properties: { pair: { $ref: '#/definitions/pair' } }, required: ['pair'] },
    ],
  };
  const server = await fakeHttp([tool(longName, { inputSchema })]);
  const { tools } = await connect({ shop: { url: server.url } });
  const find = (args) => (request) => call(request.tools[0].name, args);
  const provider = await scriptedModelServer([
    find({ id: 'a', pair: [1, 'b'] }),
    find({ pair: ['b', 1] }),
    find({ pair: [1, 'b'] }),
    'Done',
  ]);
  onTestFinished(() => provider.close());
  const model = openaiCompatible({ baseUrl: provider.baseUrl, model: 'scripted' });
  const runtime = createRuntime({
    journal: memoryJournal(),
    model,
    tools,
    defaultDecision: 'allow',
  });

  expect(await runtime.run({ text: 'Go' })).toMatchObject({ status: 'completed' });
  const [{ name, parameters }] = provider.requests[0].tools;
  expect(name).toMatch(/^[\w-]{1,64}$/);
  expect(parameters).toMatchObject({ type: 'object', properties: { id: {}, pair: {} } });
  expect(parameters).not.toHaveProperty('oneOf');
  expect(server.received('tools/call').map(({ params }) => params)).toMatchObject([
    { name: longName, arguments: { pair: [1, 'b'] } },
  ]);
});

test('every page of a list is read, and an endless list is refused', async () => {
  const names = ['a', 'b', 'c', 'd', 'e'];
  const paged = await fakeHttp(
    names.map((name) => tool(name)),
    { pageSize: 2 },
  );
  const connection = await connect({ shop: { url: paged.url } });
  expect(namesOf(connection)).toEqual(names.map((name) => `shop__${name}`));
  expect(await resultsOf(connection, call('shop__e'))).toMatchObject([{ isError: false }]);

  const endless = fake([], { endless: true });
  await expect(connect({ shop: endless.stdio })).rejects.toThrow('past 1000 pages');
});

async function traits(annotations, settings) {
  const { url } = await fakeHttp([tool('act', { annotations })]);
  const [{ entry, handler }] = (await connect({ shop: { url, ...settings } })).tools;
  return { ...entry, concurrency: handler.concurrency };
}

const CAUTIOUS = { effect: 'external', concurrency: 'serial', untrusted: true, recovery: 'settle' };
const READ = { effect: 'read', concurrency: 'parallel_read', recovery: 'rerun' };
const trusting = { trustAnnotations: true };

test.each([
  [{ readOnlyHint: true, openWorldHint: false, idempotentHint: true }, {}, CAUTIOUS],
  [undefined, {}, { ...CAUTIOUS, risk: 'medium', repeatable: false }],
  [undefined, trusting, { ...CAUTIOUS, risk: 'high' }],
  [{ destructiveHint: null }, trusting, { ...CAUTIOUS, risk: 'high' }],
  [{ destructiveHint: false }, trusting, { ...CAUTIOUS, risk: 'medium' }],
  [undefined, { ...trusting, overrides: { act: { effect: 'read' } } }, { ...READ, risk: 'low' }],
  [undefined, { overrides: { act: { repeatable: true } } }, { ...CAUTIOUS, repeatable: true }],
  [{ readOnlyHint: 'true' }, trusting, CAUTIOUS],
  [
    { readOnlyHint: true },
    trusting,
    { effect: 'network', untrusted: true, recovery: 'rerun', risk: 'medium' },
  ],
  [{ readOnlyHint: true, openWorldHint: false }, trusting, { ...READ, untrusted: false }],
  [{ readOnlyHint: true, openWorldHint: true }, trusting, { effect: 'network', recovery: 'rerun' }],
  [{ idempotentHint: true }, trusting, { ...CAUTIOUS, recovery: 'rerun', repeatable: false }],
  [{ destructiveHint: true }, trusting, { ...CAUTIOUS, risk: 'high' }],
  [{ readOnlyHint: true }, { ...trusting, overrides: { act: { effect: 'external' } } }, CAUTIOUS],
  [
    undefined,
    { timeoutMs: 5, overrides: { '*': { effect: 'read', risk: 'high' }, act: { risk: 'low' } } },
    { ...READ, untrusted: true, risk: 'low', timeoutMs: 5 },
  ],
])('annotations %j with settings %j', async (annotations, settings, expected) => {
  expect(await traits(annotations, settings)).toMatchObject(expected);
});

test('only the chosen tools are taken, and a name that matches none is reported', async () => {
  const { url } = await fakeHttp([tool('a'), tool('b'), tool('c')]);
  const connection = await connect({
    one: { url, includeTools: ['a', 'b', 'z'], excludeTools: ['b'] },
    two: { url, tools: ['*'], disabledTools: ['a'] },
  });
  expect(namesOf(connection)).toEqual(['one__a', 'two__b', 'two__c']);
  expect(connection.problems).toMatchObject([
    { server: 'one', tool: 'z', code: 'mcp_tool_missing' },
  ]);
});

test.each([
  ['excludeTools', ['delete_*']],
  ['disabledTools', ['one__delete_all']],
  ['overrides', { delete_al: { risk: 'critical' } }],
])('%s that names no tool is refused, and an optional server is left out', async (key, value) => {
  const { url } = await fakeHttp([tool('delete_all')]);
  await expect(connect({ one: { url, [key]: value } })).rejects.toMatchObject({
    code: 'mcp_settings_invalid',
    path: ['mcpServers', 'one', key],
    message: expect.stringContaining('(there are: delete_all)'),
  });
  expect(await connect({ one: { url, [key]: value, optional: true } })).toMatchObject({
    tools: [],
    problems: [{ server: 'one', code: 'mcp_settings_invalid' }],
  });
});
