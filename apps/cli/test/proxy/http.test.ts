import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { ERAS, PAID, PAY, proxied, requestIdOf, textOf, until } from './editor.ts';

const [OLDER] = ERAS;
const ALLOW = { defaultDecision: 'allow' };
const YES = { action: 'accept', content: { approve: true } };

const person = (caller, tenant, ...roles) => ({
  tokenEnv: `${caller.toUpperCase()}_TOKEN`,
  caller,
  tenant,
  roles,
});
const tokens = [
  person('ada', 'acme', 'run', 'approve'),
  person('bot', 'acme', 'run'),
  person('lead', 'acme', 'approve'),
  person('zed', 'other', 'run', 'approve'),
];

function post({ url, headersOf }, message, { caller, headers, signal } = {}) {
  const accept = 'application/json, text/event-stream';
  return fetch(`${url}/mcp`, {
    method: 'POST',
    headers: { ...headersOf(caller), accept, 'content-type': 'application/json', ...headers },
    body: typeof message === 'string' ? message : JSON.stringify({ jsonrpc: '2.0', ...message }),
    signal,
  });
}

describe.each(ERAS)('/mcp on a server with no model, for a client of %s', (era) => {
  it("keeps each tenant's calls to itself, and lets only someone else approve", async () => {
    const policy = [
      { tool: 'shop__pay', when: 'args.amount == 1', decision: 'ask', selfApproval: true },
    ];
    const work = proxied({
      policy,
      server: { tokens },
      proxy: { askInPlace: true, waitSeconds: 0 },
    });
    const server = await work.serve();
    const asked = [];
    const onQuestion = ({ message }) => (asked.push(message), YES);
    const headers = { 'tollgate-attributes': '{"customer":"c-88"}' };
    const [ada, bot, zed] = await Promise.all(
      ['ada', 'bot', 'zed'].map((caller) => server.agent(era, { caller, onQuestion, headers })),
    );
    const id = requestIdOf(await ada.call(PAY));
    const inboxOf = async (caller) =>
      (await (await server.api('/v1/requests', { caller })).json()).items;
    expect(await inboxOf('lead')).toMatchObject([
      { id, caller: 'ada', attributes: { customer: 'c-88' } },
    ]);
    expect(await inboxOf('zed')).toEqual([]);
    await server.api(`/v1/requests/${id}/approve`, { caller: 'lead', method: 'POST' });
    for (const other of [bot, zed])
      expect((await other.call(PAY))._meta['tollgate/status']).toBe('waiting');
    expect(await ada.call(PAY)).toMatchObject(PAID);

    const small = { ...PAY, arguments: { amount: 1 } };
    expect((await bot.call(small))._meta['tollgate/status']).toBe('waiting');
    expect(asked).toEqual([]);
    expect(textOf(await ada.call(small))).toBe('Paid 1');
    expect([asked.length, work.ledger()]).toEqual([1, ['5', '1']]);

    expect((await zed.client.listResources()).resources).toEqual([]);
    await expect(zed.client.readResource({ uri: 'shop://orders' })).rejects.toThrow(
      'waits for a person',
    );
  });

  it('gives a result again after a cancel, and goes on after a restart', async () => {
    const work = proxied({
      ...ALLOW,
      server: { tokens: [person('ada', undefined, 'run', 'approve')] },
      proxy: { askInPlace: true, serversMayAsk: true },
    });
    const server = await work.serve();
    const answers = [YES, { action: 'decline' }];
    const { call } = await server.agent(era, { caller: 'ada', onQuestion: () => answers.shift() });
    work.hold();
    const controller = new AbortController();
    const calling = call(PAY, { signal: controller.signal });
    await until(() => work.has('ledger'));
    controller.abort();
    await expect(calling).rejects.toThrow();
    const again = call(PAY);
    work.release();
    expect(await again).toMatchObject(PAID);
    expect(work.ledger()).toEqual(['5']);

    server.child.kill('SIGTERM');
    await once(server.child, 'exit');
    await work.serve(Number(new URL(server.url).port));
    // Now it is a repeat, which is asked about in place.
    expect(await call(PAY)).toMatchObject(PAID);
    expect(textOf(await call({ name: 'shop__confirm' }))).toBe('{"action":"decline"}');
    expect([work.ledger(), answers]).toEqual([['5', '5'], []]);
  });

  it('tells the server of a cancel, and frees the stream', async () => {
    const work = proxied({ ...ALLOW, server: { limits: { maxOpenStreams: 1 } } });
    const { call } = await (await work.serve()).agent(era);
    work.hold();
    const controller = new AbortController();
    const calling = call(PAY, { signal: controller.signal });
    await until(() => work.has('ledger'));
    await expect(call({ name: 'shop__odd' })).rejects.toThrow('too_many_streams');
    controller.abort();
    await expect(calling).rejects.toThrow();
    await until(() => work.has('cancelled'));
    expect(textOf(await call(PAY))).toContain('may or may not have happened');
  });
});

describe('/mcp', () => {
  it('runs nothing for a request that it refuses, and keeps long numbers', async () => {
    const work = proxied({ ...ALLOW, server: { tokens } });
    const server = await work.serve();
    const pay = { id: 1, method: 'tools/call', params: PAY };
    const long = JSON.stringify({ jsonrpc: '2.0', ...pay }).replace(':5', ':1790000000000000123');
    const refusals = await Promise.all([
      post(server, pay, { caller: 'nobody' }),
      post(server, pay, { caller: 'lead' }),
      post(server, pay, { caller: 'bot', headers: { origin: 'https://elsewhere.example' } }),
      post(server, '{"jsonrpc":', { caller: 'bot' }),
      post(server, long, { caller: 'bot' }),
      post(server, { ...pay, method: 7 }, { caller: 'bot' }),
      server.api('/mcp', { caller: 'bot' }),
      server.api('/mcp', { caller: 'bot', method: 'DELETE' }),
    ]);
    expect(refusals.map(({ status }) => status)).toEqual([401, 403, 403, 400, 400, 400, 405, 405]);
    expect(work.ledger()).toEqual([]);
    const found = await post(server, { ...pay, params: { name: 'shop__find' } }, { caller: 'bot' });
    expect(await found.text()).toContain('"structuredContent":{"id":1790000000000000123}');
  });

  it("shows the console what an editor's proxy waits for, and leaves the call to that proxy", async () => {
    const work = proxied({});
    const server = await work.serve();
    const { call } = await work.editor(OLDER);
    const id = requestIdOf(await call(PAY));
    expect((await (await server.api('/v1/requests')).json()).items).toMatchObject([{ id }]);
    await server.api(`/v1/requests/${id}/approve`, { method: 'POST' });
    server.child.kill('SIGTERM');
    await once(server.child, 'exit');
    expect(work.ledger()).toEqual([]);
    expect(await call(PAY)).toMatchObject(PAID);
  });
});
