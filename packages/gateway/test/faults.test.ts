import { existsSync, readFileSync } from 'node:fs';
import { STATUS_CODES } from 'node:http';
import { inspect } from 'node:util';
import { PortFailure } from '@tollgate/ports';
import { describe, expect, test, vi } from 'vitest';
import { faults, faultyProxy } from './faulty-proxy.ts';
import { execute, factoryFor, testGateway } from './harness.ts';

const { reply } = faults;
const REQUEST = { instructions: '', messages: [{ role: 'user', text: 'Hi' }], tools: [] };
const envelope = (code, retryable = false) => ({
  error: { code, message: 'Server text', retryable, requestId: 'server-id' },
});

async function behindProxy(options) {
  const gateway = await testGateway({ script: () => 'Hi.' });
  const proxy = await faultyProxy(gateway.url);
  const factory = factoryFor(proxy.url, options);
  const execution = await execute(factory, { conversationId: 'first' });
  const { workspace, conversation, model, operation } = execution;
  const calls = {
    write: (terms) => workspace.write(operation(terms), { path: 'note', bytes: Buffer.from('hi') }),
    resolve: (terms) => workspace.resolve(operation(terms), '.'),
    completions: (terms) => model.generate(operation(terms), REQUEST, () => {}),
    batch: (terms) =>
      conversation.append(operation(terms), { idempotencyKey: 'k', messages: REQUEST.messages }),
  };
  /** The failure of a call under these faults. It holds nothing of the request or the reply. */
  async function failure(name, planned, terms) {
    proxy.fail(name, ...[planned].flat());
    const error = await calls[name](terms).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(PortFailure);
    expect(inspect(error, { depth: 9 })).not.toMatch(/127\.0|Server text|server-id|-token-/);
    return error;
  }
  return { ...execution, gateway, proxy, factory, calls, failure };
}

describe('the error mapping', () => {
  test('takes nine statuses for not committed, and every other for unknown', async () => {
    const { failure } = await behindProxy();
    const notCommitted = [];
    const named = Object.keys(STATUS_CODES).map(Number);
    for (const status of [...named.filter((one) => one >= 300), 399, 499, 599]) {
      const { commit } = await failure('write', reply(status, envelope('ANY')));
      if (commit !== 'unknown') notCommitted.push(`${status} ${commit}`);
    }
    const statuses = [400, 401, 403, 404, 405, 413, 415, 422, 429];
    expect(notCommitted).toEqual(statuses.map((status) => `${status} not_committed`));
  });

  test('turns codes into kinds, keeps code and retryable, and has one sentence a kind', async () => {
    const { failure } = await behindProxy();
    const kinds = {
      TIMEOUT: 'timeout',
      CANCELED: 'canceled',
      NOT_FOUND: 'not_found',
      CONFLICT: 'conflict',
      RATE_LIMITED: 'rate_limited',
      UNAUTHENTICATED: 'forbidden',
      FORBIDDEN: 'forbidden',
      DECODE: 'protocol',
      PROTOCOL: 'protocol',
      INVALID_REQUEST: 'unavailable',
      constructor: 'unavailable',
    };
    const sentences = new Set();
    for (const [code, kind] of Object.entries(kinds)) {
      for (const body of [envelope(code, true), envelope(code, false).error]) {
        const error = await failure('write', reply(500, body));
        expect(error).toMatchObject({ kind, code, retryable: 'error' in body });
        sentences.add(error.message);
      }
    }
    expect(sentences.size).toBe(new Set(Object.values(kinds)).size);
  });

  test('goes by the status where there is no envelope, or its code is free text', async () => {
    const { failure } = await behindProxy();
    for (const [status, body, code, retryable] of [
      [401, '<h1>Server text</h1>', 'UNAUTHENTICATED', false],
      [429, '', 'RATE_LIMITED', true],
      [502, envelope('Server text'), 'HTTP_502', true],
    ])
      expect(await failure('write', [reply(status, body), reply(status, body)])).toMatchObject({
        code,
        retryable,
      });
  });

  test('takes an operation that finished in failure for committed, and does not retry it', async () => {
    const { failure, proxy } = await behindProxy();
    const finished = reply(200, { status: 'failed', ...envelope('DISK', true) });
    for (const name of ['write', 'batch']) {
      expect(await failure(name, finished)).toMatchObject({ code: 'DISK', commit: 'committed' });
      expect(proxy.sent(name)).toHaveLength(1);
    }
  });

  test.for([
    ['a reset before the gateway has it', faults.resetBefore, 'TRANSPORT', 'unavailable'],
    ['a reset after', faults.resetAfter, 'TRANSPORT', 'unavailable'],
    ['an oversize reply', reply(200, 'x'.repeat(5000)), 'RESPONSE_TOO_LARGE', 'unavailable'],
    ['a body that is not JSON', reply(200, 'data: Server text\n\n'), 'DECODE', 'protocol'],
    ['JSON of another shape', reply(200, '[]'), 'PROTOCOL', 'protocol'],
    ['bytes that are not HTTP', faults.notHttp, 'PROTOCOL', 'protocol'],
    ['a redirect', reply(307, '', { location: '/health/live' }), 'PROTOCOL', 'protocol'],
  ])('%s is unknown, which only a read narrows', async ([, fault, code, kind]) => {
    const { failure, proxy } = await behindProxy({ maxRetries: 0, maxResponseBytes: 4096 });
    for (const name of ['write', 'batch', 'completions'])
      expect(await failure(name, fault)).toMatchObject({ code, kind, commit: 'unknown' });
    expect(await failure('resolve', fault)).toMatchObject({ code, kind, commit: 'not_committed' });
    expect(proxy.sent('/health/live')).toEqual([]);
  });

  test.for(['stall', 'stallInBody'])('a %s ends at a deadline or a cancel', async (name) => {
    const { failure, calls, proxy } = await behindProxy();
    await Promise.all([calls.resolve(), calls.completions()]);
    for (const call of ['write', 'completions']) {
      const late = await failure(call, faults[name], { deadline: Date.now() + 400 });
      expect(late).toMatchObject({ kind: 'timeout', code: 'TIMEOUT', commit: 'unknown' });
      await vi.waitUntil(() => proxy.sent(call).length === (call === 'write' ? 1 : 2), 30_000);
      const controller = new AbortController();
      const cancel = (exchange) => [faults[name](exchange), controller.abort()];
      const canceled = await failure(call, cancel, { signal: controller.signal });
      expect(canceled).toMatchObject({ kind: 'canceled', code: 'CANCELED', commit: 'unknown' });
    }
  });

  test('a model that stalls ends at modelTimeoutMs', async () => {
    const { failure } = await behindProxy({ modelTimeoutMs: 100 });
    expect(await failure('completions', faults.stallInBody)).toMatchObject({ code: 'TIMEOUT' });
  });

  test('a stall ends at requestTimeoutMs', async () => {
    const { proxy, lease, operation } = await behindProxy();
    proxy.fail(':renew', faults.stall);
    const impatient = factoryFor(proxy.url, { requestTimeoutMs: 100, maxRetries: 0 });
    await expect(impatient.renewDelegation(operation(), lease)).rejects.toMatchObject({
      code: 'TIMEOUT',
      commit: 'unknown',
    });
  });

  test('all that fails before sending is not committed', async () => {
    const { failure, proxy, gateway, lease, operation } = await behindProxy({ maxRetries: 0 });
    const unsent = { commit: 'not_committed' };
    const over = { signal: AbortSignal.abort(), deadline: 0 };
    expect(await failure('write', [], over)).toMatchObject({ ...unsent, code: 'CANCELED' });
    expect(await failure('write', [], { deadline: 0 })).toMatchObject({
      ...unsent,
      code: 'TIMEOUT',
    });
    proxy.fail(':mint', faults.resetAfter);
    expect(await failure('write', [])).toMatchObject({ ...unsent, code: 'TRANSPORT' });
    expect(proxy.sent('write')).toEqual([]);
    proxy.close();
    await expect(
      factoryFor(proxy.url, { maxRetries: 0 }).renewDelegation(operation(), lease),
    ).rejects.toMatchObject({ ...unsent, code: 'UNREACHABLE' });
    expect(existsSync(gateway.file('note'))).toBe(false);
  });

  test('a TLS handshake with a plain server has sent nothing', async () => {
    const { gateway, lease, operation } = await behindProxy();
    const factory = factoryFor(gateway.url.replace('http:', 'https:'));
    await expect(factory.renewDelegation(operation(), lease)).rejects.toMatchObject({
      code: 'TLS_FAILED',
      commit: 'not_committed',
    });
  });

  test('a trace that fails is lost in silence', async () => {
    const { trace, operation, proxy } = await behindProxy();
    proxy.fail('spans', faults.resetBefore);
    await trace.append(operation(), []);
    expect(proxy.sent('spans')).toHaveLength(1);
  });
});

describe('retries', () => {
  const busy = (retryAfter) =>
    reply(429, envelope('RATE_LIMITED', true), { 'retry-after': retryAfter });

  test('never repeat a write or a model call', async () => {
    const { failure, proxy, gateway } = await behindProxy();
    for (const name of ['write', 'completions']) {
      await failure(name, busy('0'));
      expect((await failure(name, faults.resetAfter)).commit).toBe('unknown');
      expect(proxy.sent(name)).toHaveLength(2);
    }
    expect(readFileSync(gateway.file('note'), 'utf8')).toBe('hi');
  });

  test('repeat an idempotent call under its key, to one effect', async () => {
    const { proxy, calls, conversation, operation, factory, gateway } = await behindProxy();
    for (const ending of ['batch', 'delegations', ':renew', ':revoke', ':mint'])
      proxy.fail(ending, faults.resetAfter);
    await calls.batch();
    expect(await conversation.loadRecent(operation(), 9)).toHaveLength(1);
    const second = await execute(factory);
    await factory.renewDelegation(second.operation(), second.lease);
    await factory.revokeDelegation(second.operation(), second.lease);
    expect(gateway.records.delegations({ all: true })).toMatchObject([
      { status: 'revoked', revision: 2 },
      { status: 'active', revision: 1 },
    ]);
  });

  test('stop at maxRetries, and a later refusal does not clear an earlier doubt', async () => {
    const { failure, proxy } = await behindProxy({ maxRetries: 1 });
    const error = await failure('batch', [faults.resetAfter, busy('0'), busy('0')]);
    expect(error).toMatchObject({ code: 'RATE_LIMITED', commit: 'unknown' });
    expect(proxy.sent('batch')).toHaveLength(2);
  });

  test('leave alone what the server says is not retryable', async () => {
    const { failure, proxy } = await behindProxy();
    await failure('resolve', reply(503, envelope('DOWN', false)));
    expect(proxy.sent('resolve')).toHaveLength(1);
  });

  test.for([
    ['seconds', () => '1'],
    ['a date', () => new Date(Date.now() + 2100).toUTCString()],
  ])('wait for a Retry-After in %s', async ([, header]) => {
    const { proxy, calls } = await behindProxy();
    proxy.fail('resolve', (exchange) => busy(header())(exchange));
    await calls.resolve();
    const [first, second] = proxy.sent('resolve');
    expect(second.at - first.at).toBeGreaterThan(990);
  });

  test('give up at once if Retry-After is past the deadline', async () => {
    const { failure, proxy } = await behindProxy();
    const error = await failure('resolve', busy('50'), { deadline: Date.now() + 40_000 });
    expect(error.code).toBe('RATE_LIMITED');
    expect(proxy.sent('resolve')).toHaveLength(1);
  });
});
