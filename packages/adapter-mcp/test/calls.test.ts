import { memoryJournal } from '@tollgate/runtime';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import {
  agent,
  call,
  connect,
  eventually,
  fake,
  fakeHttp,
  passTime,
  resultsOf,
  tool,
} from './fixtures.ts';

async function start(transport, tools, settings = {}) {
  const server = transport === 'stdio' ? fake(tools) : await fakeHttp(tools);
  const way = transport === 'stdio' ? server.stdio : { url: server.url };
  const servers = { shop: { ...way, ...settings } };
  return { server, servers, connection: await connect(servers) };
}

const outcomesOf = ({ events }) =>
  events
    .filter(({ type }) => type === 'call_finished')
    .map(({ outcome: { status, proven } }) => ({ status, proven }));

const UNKNOWN = [{ kind: 'unknown_outcome', tool: 'shop__pay' }];

describe.each(['stdio', 'http'])('over %s', (transport) => {
  test('an action whose server dies is unknown and is not repeated; later calls work', async () => {
    const { server, connection } = await start(transport, [
      tool('pay', { does: 'die' }),
      tool('ok'),
    ]);
    const { run, runtime, results } = agent(connection, [
      call('shop__pay'),
      call('shop__ok'),
      'Done',
    ]);
    const result = await run();
    expect(result.waiting).toMatchObject([...UNKNOWN, { kind: 'approval', tool: 'shop__ok' }]);
    await runtime.settle(result.waiting[0].id, { by: 'manager', outcome: 'happened' });
    await runtime.approve(result.waiting[1].id, { by: 'manager' });
    expect(await runtime.resume('test')).toMatchObject({ status: 'completed' });
    expect(results()[1]).toMatchObject({ isError: false, text: '{}' });
    expect(server.received('tools/call').map(({ params }) => params.name)).toEqual(['pay', 'ok']);
  });

  test('a read whose server dies needs nobody to settle it', async () => {
    const overrides = { look: { effect: 'read' } };
    const { connection } = await start(transport, [tool('look', { does: 'die' })], { overrides });
    const [result] = await resultsOf(connection, call('shop__look'));
    expect(result.isError).toBe(true);
    expect(result.text).toMatch(transport === 'stdio' ? /exited with code 7/ : /connection ended/);
  });

  test('a cancel reaches the server', async () => {
    const { server, connection } = await start(transport, [tool('pay', { does: 'hang' })]);
    const { run, runtime } = agent(connection, [call('shop__pay')]);
    const running = run();
    await eventually(() => expect(server.received('tools/call')).toHaveLength(1));
    await runtime.cancel('test');
    expect((await running).waiting).toMatchObject(UNKNOWN);
    const [{ id }] = server.received('tools/call');
    await eventually(() =>
      expect(server.received('notifications/cancelled')).toMatchObject([
        { params: { requestId: id } },
      ]),
    );
  });
});

test('an action that times out is unknown, and the server is told to stop', async () => {
  const { server, connection } = await start('http', [tool('pay', { does: 'hang' })], {
    timeoutMs: 600_000,
  });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const running = agent(connection, [call('shop__pay'), 'Done']).run();
  await eventually(() => expect(server.received('tools/call')).toHaveLength(1));
  vi.advanceTimersByTime(600_000);
  expect((await running).waiting).toMatchObject([{ reason: 'It timed out after 600000 ms.' }]);
  await eventually(() => expect(server.received('notifications/cancelled')).toHaveLength(1));
});

describe('an approval', () => {
  async function approved() {
    const { server, servers, connection } = await start('http', [
      tool('pay', { description: 'Pay' }),
    ]);
    const options = { journal: memoryJournal(), defaultDecision: 'ask' };
    const first = agent(connection, [call('shop__pay'), 'Done'], options);
    const [request] = (await first.run()).waiting;
    await first.runtime.approve(request.id, { by: 'manager' });
    const resumeWith = async (next) =>
      agent(await connect(next), ['Done'], options).runtime.resume('test');
    return { server, servers, first, resumeWith };
  }
  const ASKED_AGAIN = { status: 'waiting', waiting: [{ kind: 'approval' }] };

  test('holds over a restart with a new key', async () => {
    const { server, resumeWith } = await approved();
    const shop = { url: server.url, headers: { authorization: 'Bearer a-newer-key' } };
    expect(await resumeWith({ shop })).toMatchObject({ status: 'completed' });
    expect(server.received('tools/call')).toHaveLength(1);
  });

  test('is void if the definition changed over a restart', async () => {
    const { server, servers, resumeWith } = await approved();
    server.change([tool('pay', { description: 'Pay twice' })]);
    expect(await resumeWith(servers)).toMatchObject(ASKED_AGAIN);
    expect(server.received('tools/call')).toEqual([]);
  });

  test('is void if the name now stands for another server', async () => {
    const { resumeWith } = await approved();
    const { url } = await fakeHttp([tool('pay', { description: 'Pay' })]);
    expect(await resumeWith({ shop: { url } })).toMatchObject(ASKED_AGAIN);
  });

  test.each([[[tool('pay', { description: 'Pay twice' })]], [[]]])(
    'sends nothing if the running server silently lists %j',
    async (tools) => {
      const { server, first } = await approved();
      server.change(tools);
      passTime(5000);
      await first.runtime.resume('test');
      expect(first.results()[0].text).toContain('has changed this tool');
      expect(server.received('tools/call')).toEqual([]);
    },
  );
});

test('an expired session is replaced, once, and each call runs once', async () => {
  const { server, connection } = await start('http', [tool('look')], {
    overrides: { look: { effect: 'read' } },
  });
  server.sessions.clear();
  const calls = [1, 2, 3].map((page) => ({ name: 'shop__look', args: { page } }));
  expect(await resultsOf(connection, { calls })).toMatchObject(
    calls.map(() => ({ isError: false })),
  );
  expect(server.received('initialize')).toHaveLength(2);
  expect(server.received('tools/call')).toHaveLength(3);
});

test('a call that was never sent is a proven failure', async () => {
  const { server, connection } = await start('http', [tool('pay')]);
  const attempt = async () =>
    outcomesOf(await agent(connection, [call('shop__pay'), 'Done']).run());
  server.change([tool('pay', { description: 'Pay twice' })]);
  passTime(5000);
  expect(await attempt()).toEqual([OUTCOMES['a proven failure']]);
  server.stop();
  expect(await attempt()).toEqual([OUTCOMES['a proven failure']]);
  await connection.close();
  expect(await attempt()).toEqual([OUTCOMES['a proven failure']]);
});

test('a call that was never sent says why', async () => {
  const { server, connection } = await start('http', [tool('pay')]);
  server.stop();
  expect((await resultsOf(connection, call('shop__pay')))[0].text).toContain(
    'could not be reached',
  );
  await connection.close();
  expect((await resultsOf(connection, call('shop__pay')))[0].text).toContain('has been closed');
});

test('a stop while the tools are being listed sends no call, and says so', async () => {
  const controller = new AbortController();
  let isArmed = false;
  const intercept = ({ method }) =>
    isArmed && method === 'tools/list' && (controller.abort(), true);
  const server = await fakeHttp([tool('pay')], { intercept });
  const [{ handler }] = (await connect({ shop: { url: server.url } })).tools;
  isArmed = true;
  passTime(5000);
  await expect(handler.execute({}, { signal: controller.signal })).rejects.toMatchObject({
    code: 'mcp_call_not_sent',
  });
  expect(server.received('tools/call')).toEqual([]);
});

const status = (code) => (response) => response.writeHead(code).end();
const json = (body) => (response, id) =>
  response
    .writeHead(200, { 'content-type': 'application/json' })
    .end(JSON.stringify({ jsonrpc: '2.0', id, ...body() }));

const error = (code, message) => json(() => ({ error: { code, message } }));

const OUTCOMES = {
  'a proven failure': { status: 'failure', proven: true },
  'a failure that proves nothing': { status: 'failure', proven: undefined },
  unknown: { status: 'unknown', proven: undefined },
};

test.each([
  ['HTTP 403', 'a proven failure', status(403)],
  ['HTTP 429', 'a proven failure', status(429)],
  ['an invalid request', 'a proven failure', error(-32600, 'Invalid request')],
  ['an unknown method', 'a proven failure', error(-32601, 'Method not found')],
  ['invalid parameters', 'a proven failure', error(-32602, 'Unknown tool: pay')],
  ['isError', 'a failure that proves nothing', json(() => ({ result: { isError: true } }))],
  ['an internal error', 'unknown', error(-32603, 'No funds')],
  ["a proxy's lost connection", 'unknown', error(-32000, 'Connection closed')],
  ["a proxy's timeout", 'unknown', error(-32001, 'Late')],
  ['a parse error that knows its id', 'unknown', error(-32700, 'Parse error')],
  ["a server's own code", 'unknown', error(0, 'KeyError')],
  ['HTTP 303', 'unknown', status(303)],
  ['HTTP 409', 'unknown', status(409)],
  ['HTTP 500', 'unknown', status(500)],
  ['HTTP 502', 'unknown', status(502)],
  ['nonsense', 'unknown', json(() => ({ result: { content: 'paid' } }))],
  ['65 MiB', 'unknown', json(() => ({ result: { padding: 'x'.repeat(65 * 2 ** 20) } }))],
])('an action answered with %s is %s', async (_answer, expected, send) => {
  let calls = 0;
  const intercept = ({ method, id }, response) =>
    method === 'tools/call' && ++calls && send(response, id);
  const { url } = await fakeHttp([tool('pay')], { intercept });
  const { run, results } = agent(await connect({ shop: { url } }), [call('shop__pay'), 'Done']);
  const result = await run();
  expect(result.waiting).toMatchObject(expected === 'unknown' ? UNKNOWN : []);
  expect(outcomesOf(result)).toEqual([OUTCOMES[expected]]);
  expect(results()).toMatchObject([{ isError: true }]);
  expect(calls).toBe(1);
});

test('the size limit is for each message of a stream, not for their sum', async () => {
  const intercept = ({ method, id }, response) => {
    if (method !== 'tools/call') return false;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const event = Buffer.from(`: ${'x'.repeat(2 ** 16)}\r\n\r\n`);
    for (let count = 0; count < 1040; count++) response.write(event);
    const result = { content: [{ type: 'text', text: 'paid' }] };
    return response.end(`data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`);
  };
  const { url } = await fakeHttp([tool('pay')], { intercept });
  const [{ text }] = await resultsOf(await connect({ shop: { url } }), call('shop__pay'));
  expect(text).toBe('paid');
});

test("replacing a session does not cut off another run's action", async () => {
  let finish;
  const intercept = ({ params, id }, response) =>
    params?.name === 'slow' && (finish = () => json(() => ({ result: {} }))(response, id));
  const server = await fakeHttp([tool('slow'), tool('ok')], { intercept });
  const connection = await connect({ shop: { url: server.url } });
  const slow = resultsOf(connection, call('shop__slow'));
  await eventually(() => expect(finish).toBeDefined());
  server.sessions.clear();
  expect(await resultsOf(connection, call('shop__ok'))).toMatchObject([{ isError: false }]);
  finish();
  expect(await slow).toMatchObject([{ isError: false }]);
});

test('content that cannot be shown is named, and the rest of the result is kept', async () => {
  const content = [
    { type: 'text', text: 'Paid' },
    { type: 'image', mimeType: 'image/png', data: btoa('<svg/>') },
    { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
    { type: 'hologram' },
    { type: 'resource', resource: { uri: 'shop://a', text: 'A' } },
    { type: 'resource', resource: { uri: 'shop://b', mimeType: 'application/zip', blob: 'AAAA' } },
    { type: 'resource_link', uri: 'shop://c', name: 'c' },
  ];
  const { connection } = await start('http', [
    tool('mixed', { does: { content } }),
    tool('structured', { does: { structuredContent: { total: 3 } } }),
  ]);
  const [mixed, structured] = await resultsOf(
    connection,
    call('shop__mixed'),
    call('shop__structured'),
  );
  expect(mixed.isError).toBe(false);
  expect(mixed.text.split('\n')).toEqual([
    'Paid',
    expect.stringContaining('[An image was left out: '),
    '[Audio was left out.]',
    '[Content of an unknown form was left out.]',
    '[Resource shop://a]',
    'A',
    '[The binary resource shop://b (application/zip) was left out.]',
    '[Link to shop://c]',
  ]);
  expect(structured.text).toBe('{"total":3}');
});

test('a result taints the session', async () => {
  const { connection } = await start('http', [tool('pay')]);
  const policy = [{ when: 'tainted', decision: 'ask' }];
  const { run } = agent(connection, [call('shop__pay'), call('shop__pay', { again: true })], {
    policy,
  });
  expect((await run()).waiting).toMatchObject([{ kind: 'approval', args: { again: true } }]);
});

test.each([false, true])(
  'a long result is stored whole, and the model gets both ends (isError: %s)',
  async (isError) => {
    const log = `START\n${'working\n'.repeat(20_000)}FATAL`;
    const does = { content: [{ type: 'text', text: log }], isError };
    const { connection } = await start('http', [tool('deploy', { does })]);
    const { run, results } = agent(connection, [call('shop__deploy'), 'Done']);
    const { outcome } = (await run()).events.find(({ type }) => type === 'call_finished');
    expect((outcome.output ?? outcome.error) === log).toBe(true);
    expect(results()[0].text).toMatch(/START\n.*left out.*\nFATAL\n.*recall_result/s);
  },
);
