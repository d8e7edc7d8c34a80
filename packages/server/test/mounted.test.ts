import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { json, text } from 'node:stream/consumers';
import { createRuntime, inProcessEngine, memoryJournal } from '@tollgate/runtime';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { createHandler, startServer } from '../src/index.ts';
import { mounted } from './mount.ts';
import { allFrames, framesOf, REFUND, service, tokenOf, until } from './service.ts';

const authorization = `Bearer ${tokenOf('lead')}`;

const openStreams = async (client) =>
  Number(/^tollgate_open_streams (\d+)/m.exec(await client.get('/metrics'))[1]);

describe.each([
  ['on Node’s own server', (options) => startServer({ ...options, port: 0 })],
  ['under a path in another application', mounted],
])('%s', (_where, start) => {
  it('serves a whole approval, with its event stream', async () => {
    const { server, lead, as, refunds } = await service([REFUND, 'Done.'], { start });
    const { body, headers } = await lead.post('/v1/executions', { text: 'Go' });
    const location = new URL(headers.get('location'), server.url).href;
    expect(location).toBe(`${server.url}/v1/executions/${body.id}`);

    const types = [];
    const stream = await fetch(`${location}/events`, { headers: { authorization } });
    for await (const { event } of framesOf(stream)) {
      types.push(event.type);
      if (event.type !== 'request_opened') continue;
      expect(refunds).toEqual([]);
      const approval = await as('treasurer').post(`/v1/requests/${event.requestId}/approve`);
      expect(approval.status).toBe(202);
    }
    expect(types).toContain('call_finished');
    expect(types.at(-1)).toBe('run_ended');
    expect(refunds).toEqual([{ order: '7', amount: 250 }]);
    const [receipt] = (await lead.get(`/v1/sessions/${body.sessionId}/receipts`)).items;
    expect(receipt.governance.approvers).toMatchObject([{ id: 'treasurer' }]);
  });

  it('leads to its routes from its OpenAPI document, and to its assets from its page', async () => {
    const { server, as } = await service([], { start });
    const { servers: [{ url } = { url: '' }] = [], paths } = await as().get('/openapi.json');
    expect(paths).toHaveProperty(['/v1/me']);
    const me = await fetch(new URL(`${url}/v1/me`, server.url), { headers: { authorization } });
    expect(await me.json()).toMatchObject({ id: 'lead' });

    const page = await fetch(server.url);
    expect(new URL('.', page.url).href).toBe(`${server.url}/`);
    expect(page.headers.get('content-security-policy')).toContain("frame-ancestors 'none'");
    const assets = [...(await page.text()).matchAll(/(?:src|href)="(.*?)"/g)];
    expect(assets).toHaveLength(3);
    for (const [, path] of assets) expect((await fetch(new URL(path, page.url))).status).toBe(200);
  });

  it('counts a body that does not say its length, and refuses it before its end', async () => {
    const { server } = await service([], { start, works: false, limits: { maxBodyBytes: 1000 } });
    async function post(length, { ends }) {
      const headers = { authorization, 'content-type': 'application/json' };
      const request = httpRequest(`${server.url}/v1/executions`, { method: 'POST', headers });
      onTestFinished(() => void request.destroy());
      request.write('{"text":"');
      request.write(`${'x'.repeat(length - 11)}"}`);
      if (ends) request.end();
      const [response] = await once(request, 'response');
      return [response.statusCode, (await json(response)).error?.code];
    }
    expect(await post(1000, { ends: true })).toEqual([202, undefined]);
    expect(await post(1001, { ends: false })).toEqual([413, 'body_too_large']);
  });

  it('refuses what it could only misread', async () => {
    const { server, lead } = await service([], { start });
    for (const [path, body] of [
      ['/v1/automations', '{"__proto__":{"name":"a"}}'],
      ['/v1/automations', '{"constructor":{"prototype":{}}}'],
      ['/v1/sessions?limit=1&limit=2'],
      [`/v1/executions/${'x'.repeat(402)}`],
      ['/v1/executions/%E0'],
    ]) {
      expect((await lead.send(path, { body })).code, path).toBe('request_invalid');
    }
    const headers = { authorization, 'content-type': 'application/json' };
    const post = (body) => fetch(`${server.url}/v1/executions`, { method: 'POST', headers, body });
    expect((await post(Buffer.from('{"text":"café"}', 'latin1'))).status).toBe(400);
    expect((await post('')).status).toBe(400);
    expect((await lead.get('/v1/sessions')).items).toEqual([]);
  });

  it('opens no stream for HEAD, and keeps none for a client that has gone', async () => {
    const { server, lead } = await service([REFUND], { start });
    const path = `/v1/executions/${(await lead.run('waiting')).id}/events`;
    expect((await lead.open(path, { method: 'HEAD' })).status).toBe(404);
    const { hostname, port, pathname } = new URL(server.url + path);
    const socket = connect(Number(port), hostname).resume();
    const headers = `Host: ${hostname}\r\nAuthorization: ${authorization}\r\n`;
    socket.write(`GET ${pathname} HTTP/1.1\r\n${headers}\r\n`.repeat(2));
    await until(async () => expect(await openStreams(lead)).toBe(2));
    socket.destroy();
    await until(async () => expect(await openStreams(lead)).toBe(0));
  });

  it('hangs up on a client that reads nothing for two minutes', async () => {
    const { lead } = await service([REFUND], { start });
    const { id } = await lead.run('waiting');
    let connection;
    const note = ({ socket }) => (connection = socket);
    subscribe('http.server.request.start', note);
    onTestFinished(() => void unsubscribe('http.server.request.start', note));
    const stream = await lead.open(`/v1/executions/${id}/events`);
    expect(connection.timeout).toBe(120_000);
    connection.setTimeout(1);
    await expect(stream.text()).rejects.toThrow();
    await until(async () => expect(await openStreams(lead)).toBe(0));
  });

  it('refuses strangers, other roles and other tenants, and limits their rate', async () => {
    const limits = { maxRequestsPerMinute: 2 };
    const { as, lead } = await service([], { start, limits, works: false });
    const path = `/v1/executions/${(await lead.post('/v1/executions', { text: 'Go' })).body.id}`;
    const statuses = [];
    for (const caller of [
      undefined,
      'nobody',
      'nobody',
      'only-monitor',
      'outsider',
      'runner',
      'lead',
      'lead',
    ])
      statuses.push((await as(caller).send(path)).status);
    expect(statuses).toEqual([401, 401, 429, 403, 404, 404, 200, 429]);
  });

  it('gives the address of an execution in a session of any id', async () => {
    const { server, runtime, lead } = await service(['One.', 'Two.'], { start });
    const sessionId = 'заказ/7?#%';
    await runtime.run({ sessionId, text: 'Hi', authority: { caller: 'lead', tenant: 'acme' } });
    const path = `/v1/sessions/${encodeURIComponent(sessionId)}/executions`;
    const { status, headers, body } = await lead.post(path, { text: 'Again' });
    expect(status).toBe(202);
    const found = await fetch(new URL(headers.get('location'), server.url), {
      headers: { authorization },
    });
    expect(await found.json()).toMatchObject({ id: body.id, sessionId });
  });

  it('ends its streams when it closes', async () => {
    const { server, lead } = await service([REFUND], { start });
    const { id } = await lead.run('waiting');
    const frames = allFrames(await lead.open(`/v1/executions/${id}/events`));
    await server.close();
    expect((await frames)[0].event.type).toBe('turn_started');
  });
});

it('leaves an application its own routes, its middleware and the global classes', async () => {
  const classes = [Request, Response];
  await service([]);
  const { server, lead } = await service([], { start: mounted });
  expect(await (await fetch(new URL('/v1/me', server.url))).text()).toBe('The shop');
  expect((await lead.send('/v1/me')).headers.get('x-shop')).toBe('yes');
  expect((await lead.send('/v2')).code).toBe('route_not_found');
  expect([Request, Response]).toEqual(classes);
});

it('answers a health check that names no host', async () => {
  const { hostname, port } = new URL((await service([])).server.url);
  const socket = connect(Number(port), hostname);
  socket.write('GET /livez HTTP/1.0\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 200 /);
});

it('needs no socket, and frees a stream that is cancelled, aborted or not read', async () => {
  const { server, runtime } = await service([], { start: createHandler });
  const send = (path, init?) =>
    server.fetch(new Request(`http://shop.test${path}`, { headers: { authorization }, ...init }));
  const client = { get: async (path) => (await send(path)).text() };
  await runtime.submit({ sessionId: '@acme:s', text: 'Hi' });
  const open = (init?) => send('/v1/sessions/s/events', init);
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const hangUp = new AbortController();
  const [cancelled] = [await open(), await open({ signal: hangUp.signal }), await open()];
  expect(await openStreams(client)).toBe(3);
  await cancelled.body.cancel();
  await until(async () => expect(await openStreams(client)).toBe(2));
  hangUp.abort();
  await until(async () => expect(await openStreams(client)).toBe(1));
  vi.advanceTimersByTime(120_000);
  vi.useRealTimers();
  await until(async () => expect(await openStreams(client)).toBe(0));
});

it('gives a body a minute to arrive, whatever server it is mounted in', async () => {
  const { server } = await service([], { start: createHandler });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const pull = () => void vi.advanceTimersByTimeAsync(60_000);
  const response = await server.fetch(
    new Request('http://shop.test/v1/executions', {
      method: 'POST',
      headers: { authorization, 'content-type': 'application/json' },
      body: new ReadableStream({ pull }, { highWaterMark: 0 }),
      duplex: 'half',
    }),
  );
  vi.useRealTimers();
  expect([response.status, (await response.json()).error.message]).toEqual([
    400,
    expect.stringMatching(/a minute/),
  ]);
});

it.for(['agent', '/agent/*', '/:tenant', '/a//b', '/..'])('refuses the path %s', (basePath) => {
  const runtime = createRuntime({ journal: memoryJournal() });
  expect(() => createHandler({ runtime, engine: inProcessEngine(), basePath })).toThrow(
    /^basePath: must be a plain path/,
  );
});
