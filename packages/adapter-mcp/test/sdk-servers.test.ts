// Servers built on both major versions of the official SDK, on loopback.
import { Server as Server1 } from '@modelcontextprotocol/sdk/server/index.js';
import { WebStandardStreamableHTTPServerTransport as Transport1 } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import * as types1 from '@modelcontextprotocol/sdk/types.js';
import * as sdk2 from '@modelcontextprotocol/server';
import { memoryJournal } from '@tollgate/runtime';
import { faultyJournal } from '@tollgate/testing';
import { describe, expect, test } from 'vitest';
import { agent, call, connect, serveFetch, tool } from './fixtures.ts';

const SDKS = [
  {
    version: 1,
    Server: Server1,
    Transport: Transport1,
    RpcError: types1.McpError,
    methods: [types1.ListToolsRequestSchema, types1.CallToolRequestSchema],
  },
  {
    version: 2,
    Server: sdk2.Server,
    Transport: sdk2.WebStandardStreamableHTTPServerTransport,
    RpcError: sdk2.ProtocolError,
    methods: ['tools/list', 'tools/call'],
  },
];

const PAID = { content: [{ type: 'text', text: 'Paid' }] };

describe.each(SDKS)('a server on SDK $version', ({ Server, Transport, RpcError, methods }) => {
  /** Connects to a server whose one tool, `pay`, does as `handle` says. */
  async function shop(handle, settings = {}) {
    const server = new Server({ name: 'shop', version: '1' }, { capabilities: { tools: {} } });
    const received = [];
    server.setRequestHandler(methods[0], () => ({ tools: [tool('pay')] }));
    server.setRequestHandler(methods[1], ({ params }, context) => {
      received.push(params);
      return handle(context);
    });
    const transport = new Transport({ sessionIdGenerator: () => 'only' });
    await server.connect(transport);
    const { origin: url } = await serveFetch((request) => transport.handleRequest(request));
    return { received, connection: await connect({ shop: { url, ...settings } }) };
  }

  const failing = (code, message) => () => Promise.reject(new RpcError(code, message));
  const askingForRoots = (context) =>
    (context.sendRequest ?? context.mcpReq.send)({ method: 'roots/list' }, types1.ResultSchema);

  test.each([
    ['throws', () => Promise.reject(new Error('The ledger is away'))],
    ['loses the server behind it', failing(-32000, 'Connection closed')],
    ['returns a result that the SDK refuses', () => ({ content: [{ type: 'text' }] })],
    ['asks for something that this client lacks', askingForRoots],
  ])('that pays and then %s is not paid again', async (_name, handle) => {
    const { received, connection } = await shop(handle);
    const { waiting } = await agent(connection, [
      call('shop__pay'),
      call('shop__pay'),
      'Done',
    ]).run();
    expect(waiting.map(({ kind }) => kind)).toEqual(['unknown_outcome', 'approval']);
    expect(received).toHaveLength(1);
  });

  test('that refuses the arguments may be called again unasked', async () => {
    const { received, connection } = await shop(failing(-32602, 'amount is required'));
    const result = await agent(connection, [call('shop__pay'), call('shop__pay'), 'Done']).run();
    expect(result).toMatchObject({ status: 'completed', waiting: [] });
    expect(result.events.findLast(({ outcome }) => outcome).outcome).toMatchObject({
      code: 'mcp_call_failed',
      proven: true,
    });
    expect(received).toHaveLength(2);
  });

  test('gets the caller, and one key for all the attempts of a call', async () => {
    const { received, connection } = await shop(() => PAID, {
      overrides: { pay: { recovery: 'rerun' } },
    });
    const journal = memoryJournal();
    const doomed = faultyJournal(journal, ({ events }) =>
      events.includes('call_finished') ? 'crash_before' : undefined,
    );
    const request = { sessionId: 'test', text: 'Go', authority: { caller: 'ana' } };
    await agent(connection, [call('shop__pay')], { journal: doomed }).runtime.run(request);
    await agent(connection, ['Done'], { journal: faultyJournal(journal) }).runtime.resume('test');
    await agent(connection, [call('shop__pay'), 'Done']).run();

    const [first, rerun, other] = received.map(({ _meta }) => _meta);
    const key = { 'tollgate/idempotencyKey': expect.stringMatching(/^\w{20,}$/) };
    expect(first).toEqual({ ...key, 'tollgate/caller': 'ana' });
    expect(rerun).toEqual(first);
    expect(other).toEqual(key);
    expect(other['tollgate/idempotencyKey']).not.toBe(first['tollgate/idempotencyKey']);
  });
});
