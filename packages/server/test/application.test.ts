import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createAdaptorServer } from '@hono/node-server';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { localWorkspace } from '@tollgate/adapter-local';
import { createRuntime, memoryJournal } from '@tollgate/runtime';
import express from 'express';
import { Hono } from 'hono';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createHandler, serve } from '../src/index.ts';
import { linesOf } from './page.ts';
import { clientOf, newFolder, PICTURE, REFUND, service, tokenOf, until } from './service.ts';
import { browserOf, byCookie, said } from './signed-in.ts';

const GO = { text: 'Go' };
const CALL = { tool: 'refund', args: { order: '7', amount: 1 } };

/** In these, the application's middleware knows the user, and `authenticate` only reads that. */
function inHono(options) {
  const handler = createHandler({ ...options, authenticate: (_, context) => context.get('user') });
  const app = new Hono()
    .use((context, next) => (context.set('user', byCookie()(context.req.raw)), next()))
    .all('/x/*', (context) => handler.fetch(context.req.raw, context));
  return {
    handler,
    server: createAdaptorServer({ fetch: app.fetch, overrideGlobalObjects: false }),
  };
}

const inExpress =
  (...parsers) =>
  (options) => {
    const handler = createHandler({ ...options, authenticate: (_, request) => request.user });
    function signIn(request, _response, next) {
      request.user = byCookie()({ headers: new Headers(request.headers) });
      next();
    }
    return {
      handler,
      server: createServer(
        express()
          .use(signIn, ...parsers)
          .use('/x', handler.node),
      ),
    };
  };

/** An application whose handler runs its own engine. */
async function application(mount, script, paths = { basePath: '/x/agent', chatPath: '/x/chat' }) {
  async function start(options) {
    const { handler, server } = mount({ ...options, ...paths, engine: undefined, tokens: [] });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const close = () => handler.close().then(() => server.close());
    return { ...handler, url: `http://127.0.0.1:${server.address().port}/x`, close };
  }
  const served = await service(script, { start, works: false });
  return { ...served, as: (user) => browserOf(served.server.url, user) };
}

describe.each([
  ['Hono', inHono],
  ['Express', inExpress()],
  ['Express, behind its JSON parser', inExpress(express.json(), express.urlencoded())],
  ['Express, behind its raw parser', inExpress(express.raw({ type: '*/*' }))],
])('in %s', (_name, mount) => {
  it('serves a customer’s chat, and the lead who approves it', async () => {
    const { as, server, refunds } = await application(mount, [REFUND, 'Refunded, André.']);
    expect(server.generatedToken).toBeUndefined();
    expect((await as('ada').post('/chat', said('Remboursé?'))).body).toContain('"waiting"');
    const [{ id, sessionId, attributes }] = (await as('lead').get('/agent/v1/requests')).items;
    expect(attributes).toEqual({ customer: 'customer-ada' });
    await as('lead').post(`/agent/v1/requests/${id}/approve`, { reason: 'TICKET-7' });
    await until(async () =>
      expect(linesOf((await as('ada').get('/chat/one')).messages)).toEqual([
        '> Remboursé?',
        'Refunded, André.',
      ]),
    );
    const [{ governance }] = (await as('lead').get(`/agent/v1/sessions/${sessionId}/receipts`))
      .items;
    expect(governance.answers).toMatchObject([{ by: { id: 'Lena' }, reason: 'TICKET-7' }]);
    expect(refunds).toHaveLength(1);
    expect((await as('ada').send('/chat/one/stop', { method: 'POST' })).status).toBe(202);
  });

  it('leads to its console and its executions under its own path', async () => {
    const { as, server } = await application(mount, ['Done.']);
    const page = await fetch(`${server.url}/agent`);
    expect(page.url).toBe(`${server.url}/agent/console`);
    const script = /src="(.*?)"/.exec(await page.text())[1];
    expect((await fetch(new URL(script, page.url))).status).toBe(200);
    const { headers, body } = await as('clerk').post('/agent/v1/executions', GO);
    expect(headers.get('location')).toBe(`/x/agent/v1/executions/${body.id}`);
  });

  it('refuses strangers, forms, and a number that would be rounded', async () => {
    const { as, runtime } = await application(mount, []);
    const stranger = await as('nobody').send('/agent/v1/me');
    expect([stranger.status, stranger.headers.get('www-authenticate')]).toEqual([401, null]);
    const headers = { 'content-type': 'application/x-www-form-urlencoded' };
    expect(
      (await as('clerk').send('/agent/v1/executions', { body: 'text=Go', headers })).status,
    ).toBe(415);
    for (const args of ['{"order":"7","amount":12345678901234567891}', '{"__proto__":{}}']) {
      const { code } = await as('clerk').post(
        '/agent/v1/calls',
        `{"tool":"refund","args":${args}}`,
      );
      expect(code).toBe('request_invalid');
    }
    expect(await runtime.sessions()).toEqual([]);
  });

  it('serves the chat alone, if only that has a path', async () => {
    const { as } = await application(mount, ['Hello.'], { chatPath: '/x' });
    expect((await as('ada').post('', said('Hi'))).body).toContain('"completed"');
    expect((await as('ada').get('/one')).messages).toHaveLength(2);
    for (const path of ['/v1/me', '/v1/requests', '/assets/a.js'])
      expect((await as('lead').send(path)).code).toBe('route_not_found');
  });
});

async function signingIn(script, { users, ...settings } = {}) {
  const served = await service(script, { tokens: [], authenticate: byCookie(users), ...settings });
  return { ...served, as: (user) => browserOf(served.server.url, user) };
}

describe('the application’s attributes', () => {
  const runtime = { policy: [{ tool: 'refund', decision: 'allow' }] };

  it('are on whatever its user starts', async () => {
    const { as, server, ...served } = await signingIn(() => 'Done.', { runtime });
    await as('clerk').run('completed');
    await as('clerk').run('completed', GO, '/v1/sessions/s/executions');
    await as('clerk').post('/v1/calls', CALL);
    await as('clerk').post('/v1/chat', said('Hi'));
    const client = new Client({ name: 'agent', version: '1' });
    const requestInit = { headers: { cookie: 'user=clerk' } };
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`${server.url}/mcp`), { requestInit }),
    );
    onTestFinished(() => client.close());
    await client.callTool({ name: 'refund', arguments: CALL.args });
    const sessions = await served.runtime.sessions();
    expect(sessions.map(({ attributes }) => attributes)).toEqual(
      Array(5).fill({ desk: 'returns' }),
    );
  });

  it.each([{ desk: 'board' }, { vip: true }])(
    'are not changed or added to by %o',
    async (attributes) => {
      const users = { plain: { id: 'plain', roles: ['run'] } };
      const tokens = [{ token: tokenOf('app'), caller: 'app', roles: ['chat'] }];
      const { as, server, ...served } = await signingIn([], { users, tokens, runtime });
      const headers = { 'tollgate-attributes': JSON.stringify(attributes) };
      for (const user of ['clerk', 'plain']) {
        for (const [path, request] of [
          ['/v1/executions', { body: { ...GO, attributes } }],
          ['/v1/sessions/s/executions', { body: { ...GO, attributes } }],
          ['/v1/calls', { body: { ...CALL, attributes } }],
          ['/v1/chat', { body: said('Hi'), headers }],
          ['/mcp', { body: {}, headers }],
        ])
          expect((await as(user).send(path, request)).code, path).toBe('attribute_conflict');
      }
      for (const customer of [as('ada'), clientOf(server.url, tokenOf('app'))])
        expect((await customer.send('/v1/chat', { body: said('Hi'), headers })).status).toBe(409);
      expect(await served.runtime.sessions()).toEqual([]);
    },
  );

  it('keep a user who has moved from adding to a session', async () => {
    const users = { moved: { id: 'clerk', roles: ['run'], attributes: { desk: 'sales' } } };
    const { as, runtime } = await signingIn([REFUND], { users });
    const { id, sessionId } = await as('clerk').run(
      'waiting',
      GO,
      '/v1/sessions/chat-one/executions',
    );
    const events = await runtime.events(sessionId);
    for (const [path, body] of [
      [`/v1/executions/${id}/steer`, GO],
      [`/v1/executions/${id}/aside`, GO],
      ['/v1/sessions/chat-one/executions', GO],
      ['/v1/calls', { ...CALL, sessionId }],
      ['/v1/chat', said('Hi')],
    ])
      expect((await as('moved').post(path, body)).code, path).toBe('attribute_conflict');
    expect(await runtime.events(sessionId)).toEqual(events);
  });
});

describe('the application’s users', () => {
  it('are several callers, beside the holders of tokens', async () => {
    const users = { both: { id: 'both', roles: ['run', 'approve'] } };
    const tokens = [{ token: tokenOf('job'), caller: 'job', roles: ['run'] }];
    const { as, server } = await signingIn([REFUND], { users, tokens });
    const { id, waiting } = await as('both').run('waiting');
    expect((await as('both').post(`/v1/requests/${waiting[0].id}/approve`)).code).toBe(
      'approver_not_qualified',
    );
    for (const other of [as('clerk'), clientOf(server.url, tokenOf('job'))])
      expect((await other.send(`/v1/executions/${id}`)).status).toBe(404);
    expect((await as('nobody').send('/v1/me')).headers.get('www-authenticate')).toBe('Bearer');
  });

  it('are kept apart by tenant, and never share one workspace across two', async () => {
    const users = { twin: { id: 'ada', roles: ['chat', 'approve'], tenant: 'acme' } };
    const { as } = await signingIn([REFUND], { users });
    await as('ada').post('/v1/chat', said('Hi'));
    expect(await as('twin').get('/v1/chat/one')).toEqual({ messages: [] });
    expect((await as('twin').get('/v1/requests')).items).toEqual([]);

    const shared = await signingIn([], {
      users,
      runtime: { workspace: localWorkspace(newFolder()) },
    });
    expect((await shared.as('ada').send('/v1/chat/one')).status).toBe(200);
    expect((await shared.as('twin').send('/v1/chat/one')).status).toBe(500);
    expect(shared.logs.join()).toContain('one workspace');
  });

  it.each([
    ['throws', () => Promise.reject(new Error('users-db is down')), 'users-db'],
    ['gives no id', () => ({ roles: ['run'] }), 'at id'],
    [
      'gives an unfit attribute',
      () => ({ id: 'a', roles: [], attributes: { plan: null } }),
      'plan',
    ],
  ])('are refused if the function %s, and the log says why', async (_, authenticate, cause) => {
    const { as, logs } = await signingIn([], { authenticate });
    const { status, body } = await as('ada').send('/v1/me');
    expect([status, body.error.message.includes(cause), logs.join().includes(cause)]).toEqual([
      500,
      false,
      true,
    ]);
  });

  it('send an aside, which leaves the request open where a correction voids it', async () => {
    const { as, model } = await signingIn([REFUND, 'Not yet.', 'Stopped.']);
    const { id, waiting } = await as('clerk').run('waiting');
    const aside = { text: 'Any news?', attachments: [{ data: PICTURE.toString('base64') }] };
    const send = () => as('clerk').post(`/v1/executions/${id}/aside`, aside, 'key');
    expect([(await send()).status, (await send()).status]).toEqual([202, 202]);
    expect((await as('clerk').reach(id, 'waiting')).waiting).toMatchObject([
      {
        id: waiting[0].id,
        saidSince: [{ text: expect.stringContaining('Any news?') }, { text: 'Not yet.' }],
      },
    ]);
    expect(JSON.stringify(model.requests[1].messages)).toContain('image/png');
    await as('clerk').post(`/v1/executions/${id}/steer`, { text: 'Stop' });
    expect(await as('clerk').reach(id, 'completed')).toMatchObject({ finalOutput: 'Stopped.' });
  });
});

describe('pages of other origins', () => {
  const SHOP = 'https://shop.example';
  const cors = { origins: ['https://Shop.example/'] };

  it('cannot use the application’s cookie, unless they are named', async () => {
    const { as, server, runtime } = await signingIn([], { cors, works: false });
    const post = async (headers) =>
      (await as('clerk').send('/v1/executions', { body: GO, headers })).code;
    for (const headers of [
      { 'sec-fetch-site': 'cross-site', origin: 'https://other.example' },
      { 'sec-fetch-site': 'same-site', origin: 'https://blog.shop.example' },
      { 'sec-fetch-site': 'cross-site' },
      { origin: 'http://other.example' },
      { origin: 'null' },
    ]) {
      expect(await post(headers)).toBe('origin_refused');
      expect((await as('ada').send('/v1/chat/one/stop', { method: 'POST', headers })).status).toBe(
        403,
      );
    }
    expect(await runtime.sessions()).toEqual([]);
    for (const headers of [
      { 'sec-fetch-site': 'same-origin', origin: 'https://behind-a-proxy.example' },
      { 'sec-fetch-site': 'cross-site', origin: SHOP },
      { origin: server.url },
      { origin: 'http://intranet', 'x-forwarded-host': 'intranet' },
    ])
      expect(await post(headers)).toBeUndefined();
  });

  it('can read replies, streams and refusals only if they are named', async () => {
    const { lead, as } = await service(['Hello.'], { cors });
    const allowed = async (client, path, request, origin = SHOP) => {
      const { status, headers } = await client.send(path, {
        ...request,
        headers: { origin, ...request.headers },
      });
      return [status, headers.get('access-control-allow-origin')];
    };
    const preflight = {
      method: 'OPTIONS',
      headers: { 'access-control-request-headers': 'authorization' },
    };
    expect(await allowed(as(), '/v1/chat', preflight)).toEqual([204, SHOP]);
    expect(await allowed(lead, '/v1/chat', { body: said('Hi') })).toEqual([200, SHOP]);
    expect(await allowed(lead, '/v1/me', {})).toEqual([200, SHOP]);
    expect(await allowed(as(), '/v1/me', {})).toEqual([401, SHOP]);
    expect(await allowed(as(), '/v1/chat', preflight, 'https://other.example')).toEqual([
      404,
      null,
    ]);
    expect(await allowed(lead, '/v1/me', {}, 'https://other.example')).toEqual([200, null]);
  });

  it('are named in tollgate.yaml', async () => {
    const cwd = newFolder();
    writeFileSync(join(cwd, 'tollgate.yaml'), `server: { cors: { origins: ["${SHOP}"] } }`);
    const server = await serve({ cwd, env: {}, dataDir: 'data', port: 0, log: { write() {} } });
    onTestFinished(() => server.close());
    const { headers } = await fetch(`${server.url}/livez`, { headers: { origin: SHOP } });
    expect(headers.get('access-control-allow-origin')).toBe(SHOP);
  });

  it.for(['*', 'shop.example', 'https://*.example', `${SHOP}/app`, 'null'])(
    'cannot be named as %s',
    (origin) => {
      const runtime = createRuntime({ journal: memoryJournal() });
      expect(() => createHandler({ runtime, cors: { origins: [origin] } })).toThrow(
        /^cors.origins\[0\]: must be an origin/,
      );
    },
  );
});
