import { existsSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { createRuntime, memoryJournal } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { describe, expect, test } from 'vitest';
import { faults, faultyProxy } from './faulty-proxy.ts';
import { authority, execute, factoryFor, SECRETS, testGateway } from './harness.ts';

const MINUTE = 60_000;
const write = { calls: [{ name: 'write_file', args: { path: 'note', content: 'hi' } }] };

async function agent(script, { change, binding, decision = 'allow' } = {}) {
  const gateway = await testGateway({ script, change });
  const proxy = await faultyProxy(gateway.url);
  const runtime = createRuntime({
    sessionFactory: factoryFor(proxy.url, { binding }),
    journal: memoryJournal(),
    tools: Object.values(builtinTools),
    policy: [{ decision }],
  });
  const start = (request) => runtime.run({ sessionId: 's', text: 'Go', authority, ...request });
  return { ...gateway, proxy, runtime, start };
}

describe.for([-20, 20])("with the gateway's clock %i minutes ahead", (minutes) => {
  test('a lease lasts from its receipt, is not renewed early, and serves a resume', async () => {
    const slowly = () => setTimeout(600, write);
    const { start, clock, proxy, runtime } = await agent([slowly, 'Done.'], { decision: 'ask' });
    clock.aheadMs = minutes * MINUTE;
    const { events, waiting } = await start();
    const { lease, time } = events.find(({ type }) => type === 'execution_leased');
    expect(Math.abs(lease.expiresAtSeconds * 1000 - time - 15 * MINUTE)).toBeLessThan(MINUTE);
    expect(proxy.sent(':renew')).toEqual([]);
    await runtime.approve(waiting[0].id, { by: 'lead' });
    expect((await runtime.resume('s')).status).toBe('completed');
  });
});

test('a renewal that is answered again gives what is left by now', async () => {
  const { factory, clock } = await testGateway();
  const client = factory();
  const { lease, operation } = await execute(client);
  const first = await client.renewDelegation(operation(), lease);
  clock.aheadMs = 10 * MINUTE;
  const again = await client.renewDelegation(operation(), lease);
  expect((first.expiresAtSeconds - again.expiresAtSeconds) / 60).toBeCloseTo(10, 0);
});

test('a lease whose expiry is on an unknown clock is not renewed in a loop', async () => {
  const { start, clock, proxy } = await agent([() => setTimeout(600, 'Done.')]);
  clock.aheadMs = -20 * MINUTE;
  // As a proxy does that drops the reply's headers.
  proxy.fail('-delegations', async ({ response, forward }) =>
    response.end(await (await forward()).text()),
  );
  expect((await start()).status).toBe('completed');
  expect(proxy.sent(':renew')).toEqual([]);
});

describe('a refused token', () => {
  test("is replaced when the gateway's clock steps in mid-run, and the write is made once", async () => {
    const stepThen = (step) => () => ((made.clock.aheadMs += 6 * MINUTE), step);
    const append = { calls: [{ name: 'run_command', args: { command: 'printf x >> note' } }] };
    const made = await agent([write, stepThen(append), stepThen('Done.')]);
    expect((await made.start({ conversationId: 'first' })).status).toBe('completed');
    expect(readFileSync(made.file('note'), 'utf8')).toBe('hix');
    expect(made.log.join()).toContain('The token has expired.');
  });

  test('is replaced once, by one request for all who hold it', async () => {
    const gateway = await testGateway();
    const proxy = await faultyProxy(gateway.url);
    const { workspace, operation } = await execute(factoryFor(proxy.url));
    const resolve = () => workspace.resolve(operation(), '.');
    await resolve();
    gateway.clock.aheadMs = 6 * MINUTE;
    expect(await Promise.all([resolve(), resolve(), resolve()])).toEqual(['.', '.', '.']);
    expect(proxy.sent(':mint')).toHaveLength(2);

    proxy.fail('/write', ...Array(5).fill(faults.reply(401)));
    await expect(
      workspace.write(operation(), { path: 'note', bytes: Buffer.from('hi') }),
    ).rejects.toMatchObject({ code: 'UNAUTHENTICATED', commit: 'not_committed' });
    expect(proxy.sent('/write')).toHaveLength(2);
  });

  test("that is the workload's is tried again only if it has been rotated", async () => {
    const proxy = await faultyProxy((await testGateway()).url);
    const given = ['stale', SECRETS.DESK_TOKEN];
    await execute(factoryFor(proxy.url, { workloadCredential: () => given.shift() }));
    expect(proxy.seen).toHaveLength(2);
    const stale = factoryFor(proxy.url, { workloadCredential: 'stale' });
    await expect(execute(stale)).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
    expect(proxy.seen).toHaveLength(3);
  });
});

test.for([
  ['names none', { workspaceId: undefined }, /no workspace/],
  ['names one', {}, /not granted/],
])('a caller with no workspace can chat, where the binding %s', async ([, binding, told]) => {
  const change = (settings) => delete settings.callers.lead.workspaces;
  const { start, model, records, file } = await agent([write, 'Sorry.'], { change, binding });
  expect(await start({ conversationId: 'first' })).toMatchObject({ finalOutput: 'Sorry.' });
  expect(model.requests[1].messages.at(-1).text).toMatch(told);
  expect(existsSync(file('note'))).toBe(false);
  const [{ grants, leaseId }] = records.delegations({ all: true });
  expect(grants).not.toHaveProperty('workspace');
  expect(records.show(leaseId).reports.map(({ kind }) => kind)).toContain('span');
});
