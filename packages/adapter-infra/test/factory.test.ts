import { OperationContext } from '@tollgate/ports';
import { Credential } from '@tollgate/types';
import { describe, expect, test } from 'vitest';
import { AgentInfraSessionFactory, staticBindingResolver } from '../src/index.ts';
import { waitBeforeRetryMs } from '../src/internal.ts';

// Nothing here sends a request. What does is tested against the real gateway, in its package.

const BINDING = { model: 'fast', workspaceId: 'shop' };
const LEASE = {
  leaseRef: 'agent-infra:00000000-0000-4000-8000-000000000000:run-1',
  expiresAtSeconds: 1,
  revision: 1,
};

const operation = new OperationContext({
  operationId: 'op',
  executionId: 'run-1',
  deadline: Infinity,
  signal: new AbortController().signal,
});

const factoryWith = (options) =>
  new AgentInfraSessionFactory({
    gatewayUrl: 'https://gateway.invalid',
    workloadSubject: 'desk',
    workloadCredential: 'token',
    bindings: staticBindingResolver({ default: BINDING }),
    ...options,
  });

describe('the options', () => {
  test.for([
    ['gatewayUrl', ['', ' \n', undefined], 'GATEWAY_URL_EMPTY'],
    [
      'gatewayUrl',
      ['hush', 'ftp://a.invalid', 'https://me:hush@a.invalid', 'https://a.invalid?hush'],
      'GATEWAY_URL_INVALID',
    ],
    [
      'gatewayUrl',
      ['http://a.invalid', 'http://127.0.0.1.invalid', 'http://localhost.invalid'],
      'GATEWAY_URL_INSECURE',
    ],
    ['workloadSubject', ['', ' ', undefined], 'DELEGATION_CONFIG_INVALID'],
    ['delegationTtlSeconds', [29, 604_801, NaN, '60'], 'DELEGATION_CONFIG_INVALID'],
    ['requestTimeoutMs', [0, -1, 600_001], 'GATEWAY_TIMEOUT_INVALID'],
    ['maxResponseBytes', [1023, 2 ** 30 + 1], 'GATEWAY_RESPONSE_LIMIT_INVALID'],
    [
      'workloadCredential',
      ['', ' ', 'hush\nhush', new Credential(''), undefined],
      'WORKLOAD_CREDENTIAL_INVALID',
    ],
    ['bindings', [undefined, { default: BINDING }], 'GATEWAY_OPTIONS_INVALID'],
    ['requestTimeout', [5], 'GATEWAY_OPTIONS_INVALID'],
  ])('refuse %s as %j', ([key, values, code]) => {
    const refusal = { code, path: [key], message: expect.not.stringContaining('hush') };
    for (const value of values)
      expect(() => factoryWith({ [key]: value })).toThrow(expect.objectContaining(refusal));
  });

  test.for([
    { delegationTtlSeconds: 30, requestTimeoutMs: 1, maxResponseBytes: 1024 },
    { delegationTtlSeconds: 604_800, requestTimeoutMs: 600_000, maxResponseBytes: 2 ** 30 },
    { gatewayUrl: ' HTTP://LocalHost:8790/ ', workloadCredential: 'token\r\n' },
    { gatewayUrl: 'http://127.0.0.2/base' },
    { gatewayUrl: 'http://[::1]:8790' },
    { gatewayUrl: 'http://gateway.invalid', trustedMeshHttp: true },
  ])('take %j', (options) => {
    expect(() => factoryWith(options)).not.toThrow();
  });
});

test.for([undefined, '', 'two\r\nlines'])(
  "a caller's credential of %j is refused",
  async (text) => {
    const credential = text === undefined ? undefined : new Credential(text);
    await expect(
      factoryWith().establishDelegation(operation, { agent: 'main' }, credential),
    ).rejects.toMatchObject({ code: 'CALLER_CREDENTIAL_INVALID', commit: 'not_committed' });
  },
);

test.for([{ revision: 0 }, { expiresAtSeconds: NaN }])(
  'a lease with %o makes no tokens',
  async (flaw) => {
    await expect(
      factoryWith().create(operation, { agent: 'main' }, { lease: { ...LEASE, ...flaw } }),
    ).rejects.toMatchObject({ code: 'DELEGATION_PROVIDER_INVALID', commit: 'not_committed' });
  },
);

describe('a binding', () => {
  const full = {
    agentId: 'support',
    runtimeType: 'desktop',
    model: 'large',
    workspaceId: 'vault',
    definitionId: 'refunds',
    definitionVersion: '3',
    definitionDigest: 'sha256:abc',
    metadata: { instructions: 'Refund.' },
  };
  const bindings = staticBindingResolver({
    default: BINDING,
    full,
    undigested: { ...full, definitionDigest: undefined },
  });

  async function resourcesOf(runtimeInstanceId, instructions) {
    const scope = { agent: 'main', runtimeInstanceId };
    const sessions = await factoryWith({ bindings }).create(operation, scope, {
      lease: LEASE,
      instructions,
    });
    return { model: sessions.model.name, ...(await sessions.resources.load(operation)) };
  }

  test('is found by its instance id, and by no other', async () => {
    expect(await bindings.resolve(operation, 'full')).toEqual(full);
    await expect(bindings.resolve(operation, 'constructor')).rejects.toMatchObject({
      kind: 'not_found',
      code: 'BINDING_NOT_FOUND',
    });
    expect(() => staticBindingResolver({ default: { model: ' ', workspaceId: 'shop' } })).toThrow(
      'default.model: must not be blank.',
    );
  });

  test('gives the model, the digest and, unless the agent has its own, the instructions', async () => {
    expect(await resourcesOf()).toEqual({ model: 'fast', instructions: '', digest: 'default@1' });
    expect(await resourcesOf('full', '')).toEqual({
      model: 'large',
      instructions: 'Refund.',
      digest: 'sha256:abc',
    });
    expect(await resourcesOf('undigested', 'Own.')).toMatchObject({
      instructions: 'Own.',
      digest: 'refunds@3',
    });
  });
});

test('waits between attempts grow, vary, and are never less than what was asked', () => {
  const waits = (retries, askedMs) =>
    Array.from({ length: 50 }, () => waitBeforeRetryMs(retries, askedMs));
  expect(new Set(waits(0)).size).toBeGreaterThan(1);
  expect(Math.max(...waits(0))).toBeLessThan(Math.min(...waits(2)));
  expect(Math.max(...waits(30))).toBeLessThanOrEqual(5000);
  expect(Math.min(...waits(0, 1000))).toBeGreaterThanOrEqual(1000);
});
