import { readFileSync } from 'node:fs';
import { inspect } from 'node:util';
import { Credential } from '@tollgate/types';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { faults, faultyProxy } from './faulty-proxy.ts';
import { execute, factoryFor, operationOf, SECRETS, testGateway } from './harness.ts';
import { grantsOf } from './wire.ts';

const SPAN = {
  kind: 'tool',
  name: 'refund',
  startedAt: 1,
  finishedAt: 2,
  status: 'completed',
  callId: 'call-1',
  usage: { inputTokens: 3, outputTokens: 4 },
};
const caller = new Credential(SECRETS.LEAD_TOKEN);

async function watched(options) {
  const gateway = await testGateway();
  const proxy = await faultyProxy(gateway.url);
  return { ...gateway, proxy, factory: factoryFor(proxy.url, options) };
}

describe('a delegation', () => {
  test("sends the caller's bearer once, in its own header, and names its keys", async () => {
    const { proxy, factory } = await watched();
    const { workspace, operation, lease, executionId } = await execute(factory);
    await workspace.describe(operation());
    const renewed = await factory.renewDelegation(operation(), lease);
    await factory.revokeDelegation(
      operation(),
      await factory.renewDelegation(operation(), renewed),
    );

    const [first, ...rest] = proxy.seen;
    expect(first.headers).toMatchObject({
      authorization: `Bearer ${SECRETS.DESK_TOKEN}`,
      'x-caller-authorization': `Bearer ${SECRETS.LEAD_TOKEN}`,
    });
    expect(JSON.stringify([first.body, rest])).not.toContain(SECRETS.LEAD_TOKEN);
    expect(proxy.sent('describe')[0].headers.authorization).not.toContain(SECRETS.DESK_TOKEN);
    expect(inspect([factory, workspace, lease], { depth: 9, showHidden: true })).not.toContain(
      '-token-',
    );
    expect(proxy.seen.flatMap(({ headers }) => headers['idempotency-key'] ?? [])).toEqual(
      ['delegation', 'renew:1', 'renew:2', 'revoke'].map((key) => `${executionId}:${key}`),
    );
    expect(proxy.sent(':renew').map(({ body }) => body.expectedRevision)).toEqual([1, 2]);
  });

  test('asks for these capabilities and no more, and for context only with a conversation', async () => {
    const { proxy, factory } = await watched();
    const talking = await execute(factory, { conversationId: 'first' });
    const silent = await execute(factory);
    expect(proxy.seen.map(({ body }) => body.grants)).toEqual([
      grantsOf(talking.executionId),
      { ...grantsOf(silent.executionId), 'agent-context-infra': undefined },
    ]);
  });

  test("asks for the TTL, or the operation's time and 30 seconds, up to a week", async () => {
    const { proxy, factory } = await watched();
    for (const [deadline, ttlSeconds] of [
      [Infinity, 900],
      [60_000, 900],
      [3_600_000, 3630],
      [30 * 86_400_000, 604_800],
    ]) {
      const operation = operationOf(`run-${deadline}`, { deadline, now: () => 0 });
      const lease = await factory.establishDelegation(operation, { agent: 'main' }, caller);
      await factory.renewDelegation(operation, lease);
      const asked = proxy.seen.slice(-2).map(({ body }) => body.ttlSeconds);
      expect(asked).toEqual([ttlSeconds, ttlSeconds]);
    }
  });
});

test("every call has the operation's id and deadline, and the user agent", async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => vi.useRealTimers());
  const { proxy, factory } = await watched();
  const { workspace, operation } = await execute(factory);
  await workspace.describe(operation({ operationId: 'op.7', deadline: 20_000, now: () => 0 }));
  await workspace.describe(operation({ operationId: 'опер' }));
  const manifest = new URL('../node_modules/@tollgate/adapter-infra/package.json', import.meta.url);
  const headers = {
    'x-request-id': 'op.7',
    'x-request-timeout-ms': '20000',
    'user-agent': `agent-runtime/${JSON.parse(readFileSync(manifest)).version}`,
  };
  expect(proxy.seen.slice(1)).toMatchObject([
    { headers },
    { headers },
    { headers: { 'x-request-id': encodeURI('опер'), 'x-request-timeout-ms': '30000' } },
  ]);
});

describe('a token', () => {
  test('is minted once for each audience, however many ask, until it grows old', async () => {
    const { proxy, factory } = await watched();
    const { workspace, trace, operation } = await execute(factory);
    const crowd = () => Promise.all([1, 2, 3, 4].map(() => workspace.describe(operation())));
    const minted = () => proxy.sent(':mint').map(({ body }) => body.audience);
    await crowd();
    await crowd();
    await trace.append(operation(), [SPAN]);
    expect(minted()).toEqual(['workspace', 'agent-trace-infra']);

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 301_000 });
    onTestFinished(() => vi.useRealTimers());
    await crowd();
    expect(minted()).toEqual(['workspace', 'agent-trace-infra', 'workspace']);
  });

  test('grows old although the clock is set back', async () => {
    const { proxy, factory } = await watched();
    const { workspace, operation } = await execute(factory);
    vi.useFakeTimers({ toFake: ['Date', 'performance'] });
    onTestFinished(() => vi.useRealTimers());
    await workspace.describe(operation());
    vi.advanceTimersByTime(301_000);
    vi.setSystemTime(Date.now() - 301_000);
    await workspace.describe(operation());
    expect(proxy.sent(':mint')).toHaveLength(2);
  });

  test("is waited for under each operation's own cancel", async () => {
    const { proxy, factory } = await watched();
    const { workspace, operation } = await execute(factory);
    proxy.fail(':mint', faults.stall);
    const controllers = [1, 2, 3].map(() => new AbortController());
    const [starter, leaver, stayer] = controllers.map(({ signal }) =>
      workspace.describe(operation({ signal })).catch(({ code }) => code),
    );
    await vi.waitUntil(() => proxy.sent(':mint').length > 0, 30_000);
    controllers[1].abort();
    expect(await leaver).toBe('CANCELED');
    controllers[0].abort();
    expect(await Promise.all([starter, stayer])).toEqual(['CANCELED', { id: 'shop' }]);
  });
});

test('a trace carries the allowed metadata and no other, and a revocation waits for it', async () => {
  const metadata = { 'task.ticket': '7', taskforce: 'no', owner: 'no', instructions: 'Hush.' };
  const { proxy, factory, records } = await watched({
    binding: { metadata, definitionId: 'desk' },
  });
  const { trace, operation, lease, leaseId } = await execute(factory);
  await trace.append(operation(), [SPAN]);
  void trace.append(operation(), [SPAN]);
  await factory.revokeDelegation(operation(), lease);
  const allowed = {
    workspaceId: 'shop',
    model: 'fast',
    definitionId: 'desk',
    definitionVersion: '1',
    task: { ticket: '7' },
  };
  expect(proxy.sent('spans')[0].body.metadata).toEqual(allowed);
  const report = { kind: 'span', content: { ...SPAN, metadata: allowed } };
  expect(records.show(leaseId).reports).toEqual([report, report]);
});

test('checkReady passes only for a gateway that says it is ready', async () => {
  const { proxy, factory } = await watched({ maxRetries: 0 });
  await factory.checkReady();
  const notReady = { status: 'not_ready' };
  for (const fault of [
    faults.reply(503, notReady),
    faults.reply(200, notReady),
    faults.resetBefore,
  ]) {
    proxy.fail('/health/ready', fault);
    await expect(factory.checkReady()).rejects.toMatchObject({ code: 'GATEWAY_NOT_READY' });
  }
});

test('a workload credential that is a function is asked for each time', async () => {
  const workloadCredential = vi.fn(async () => new Credential(SECRETS.DESK_TOKEN));
  const { factory } = await watched({ workloadCredential });
  const { lease, operation } = await execute(factory);
  workloadCredential.mockRejectedValueOnce(new Error('Secret text'));
  const error = await factory.renewDelegation(operation(), lease).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'WORKLOAD_CREDENTIAL_INVALID', commit: 'not_committed' });
  expect(inspect(error)).not.toContain('Secret text');
  expect((await factory.renewDelegation(operation(), lease)).revision).toBe(2);
});
