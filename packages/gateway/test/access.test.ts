import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROUTES } from '@tollgate/adapter-infra/internal';
import { describe, expect, test } from 'vitest';
import { SECRETS, testGateway } from './harness.ts';
import { grantsOf, refusal, wireTo } from './wire.ts';

const FORBIDDEN = refusal(403, 'FORBIDDEN');
const UNAUTHENTICATED = refusal(401, 'UNAUTHENTICATED');

/** A valid body for every route that takes a token. */
function bodiesFor({
  model = 'fast',
  conversationId = 'first',
  workspaceId = 'shop',
  executionId = 'run-1',
} = {}) {
  const messages = [{ role: 'user', text: 'Hello' }];
  const audited = { conversationId, snapshotId: 's' };
  const metadata = { workspaceId, model, definitionId: 'd', definitionVersion: '1', task: {} };
  const span = { kind: 'run', name: 'main', startedAt: 1, finishedAt: 2, status: 'completed' };
  const confinement = { readPaths: ['.'], writePaths: ['.'], hosts: [] };
  return {
    chat: { model, stream: true, messages: [{ role: 'user', content: 'Hello' }] },
    appendMessages: { conversationId, messages },
    recentMessages: { conversationId, limit: 9 },
    snapshot: { ...audited, instructionsDigest: 'd', eventIds: [], tools: [], estimatedTokens: 1 },
    derivation: { conversationId, eventId: 'e', method: 'model', sourceEventIds: [] },
    modelInvocation: { ...audited, purpose: 'step', model },
    appendSpans: { executionId, metadata, spans: [span] },
    describe: { workspaceId },
    resolve: { workspaceId, path: '.' },
    runsUnsandboxed: { workspaceId, path: 'note' },
    write: { workspaceId, path: 'note', base64: 'aGk=' },
    read: { workspaceId, path: 'note', maxBytes: 9, offsetBytes: 0 },
    list: { workspaceId, path: '.', recursive: false, maxEntries: 9 },
    execute: { workspaceId, command: 'touch', args: ['ran'], maxOutputBytes: 99, confinement },
  };
}

async function leased(options, terms) {
  const gateway = await testGateway({ script: () => 'Hi.', ...options });
  const wire = wireTo(gateway.url);
  return { ...gateway, ...wire, ...(await wire.lease(terms)) };
}

async function expectEveryRoute(gateway, send, expected, bodies = bodiesFor()) {
  for (const [name, body] of Object.entries(bodies))
    expect({ name, ...(await send(name, body)) }).toEqual({ name, ...expected });
  expect(gateway.model.requests).toEqual([]);
  for (const name of ['shop', 'vault']) expect(readdirSync(join(gateway.cwd, name))).toEqual([]);
  expect(gateway.records.show(gateway.leaseId).reports).toEqual([]);
  const appended = gateway.records.audit().filter(({ action }) => action === 'appendMessages');
  expect(appended.map(({ outcome }) => outcome)).not.toContain('allowed');
}

/** Has the gateway accept each token once, for a request that changes nothing. */
async function useEveryToken({ use }) {
  for (const name of ['chat', 'describe', 'appendSpans', 'recentMessages'])
    expect((await use(name, [])).status).toBe(400);
}

describe('every route that takes a token', () => {
  test('is among these, and serves the right one', async () => {
    const guarded = Object.keys(ROUTES).filter((name) => ROUTES[name].access in grantsOf());
    expect(Object.keys(bodiesFor()).sort()).toEqual(guarded.sort());
    const { use } = await leased();
    for (const [name, body] of Object.entries(bodiesFor()))
      expect({ name, ...(await use(name, body)) }).toMatchObject({ name, status: 200 });
  });

  test("refuses none, a workload's, a caller's and another gateway's", async () => {
    const [gateway, other] = [await leased(), await leased()];
    for (const token of [undefined, SECRETS.DESK_TOKEN, SECRETS.LEAD_TOKEN, other.tokens.workspace])
      await expectEveryRoute(
        gateway,
        (name, body) => gateway.post(name, token, body),
        UNAUTHENTICATED,
      );
  });

  test('refuses a token that has expired', async () => {
    const gateway = await leased();
    await useEveryToken(gateway);
    gateway.clock.aheadMs = 301_000;
    await expectEveryRoute(gateway, gateway.use, UNAUTHENTICATED);
  });

  test('refuses a token whose lease has expired', async () => {
    const gateway = await leased({}, { ttlSeconds: 60 });
    gateway.clock.aheadMs = 61_000;
    await expectEveryRoute(gateway, gateway.use, FORBIDDEN);
    expect(await gateway.onLease('mint', { audience: 'workspace' })).toEqual(FORBIDDEN);
    expect(await gateway.onLease('renew', { ttlSeconds: 60, expectedRevision: 1 })).toEqual(
      FORBIDDEN,
    );
  });

  test.for(['its workload', 'an operator'])('refuses at once when %s revokes', async (who) => {
    const gateway = await leased();
    await useEveryToken(gateway);
    if (who === 'an operator') gateway.records.revoke(gateway.leaseId, { by: 'oncall' });
    else await gateway.onLease('revoke');
    await expectEveryRoute(gateway, gateway.use, FORBIDDEN);
    expect(await gateway.onLease('mint', { audience: 'workspace' })).toEqual(FORBIDDEN);
    expect(await gateway.onLease('renew', { ttlSeconds: 60, expectedRevision: 1 })).toEqual(
      FORBIDDEN,
    );
    expect(await gateway.establish()).toEqual(refusal(409, 'CONFLICT'));
  });

  test("refuses another audience's token", async () => {
    const gateway = await leased();
    await useEveryToken(gateway);
    const otherThan = (name) =>
      gateway.tokens[ROUTES[name].access === 'workspace' ? 'agent-model-infra' : 'workspace'];
    await expectEveryRoute(
      gateway,
      (name, body) => gateway.post(name, otherThan(name), body),
      FORBIDDEN,
    );
  });

  test('refuses what the caller may have, but did not lend', async () => {
    const gateway = await leased();
    const others = { model: 'large', conversationId: 'second', workspaceId: 'vault' };
    const bodies = bodiesFor({ ...others, executionId: 'run-2' });
    await expectEveryRoute(gateway, gateway.use, FORBIDDEN, bodies);
  });

  test.for([
    ['caller', (settings) => delete settings.callers.lead],
    ['workload', (settings) => delete settings.workloads.desk],
  ])('refuses once the %s is taken out of the configuration', async ([, edit]) => {
    const gateway = await leased();
    await gateway.restart(edit);
    await expectEveryRoute(gateway, gateway.use, FORBIDDEN);
  });

  test("refuses once its caller's token is changed, and leaves other callers alone", async () => {
    const gateway = await leased();
    const { records, leaseId, establish } = gateway;
    const grants = { workspace: ['workspace:shop:read'] };
    await establish({ caller: SECRETS.VIEWER_TOKEN, executionId: 'run-2', grants });
    await gateway.restart(({ callers }) => (callers.lead.tokenEnv = 'NEXT_TOKEN'));
    await expectEveryRoute(gateway, gateway.use, FORBIDDEN);
    const renewal = { expectedRevision: 1, ttlSeconds: 900 };
    expect(await gateway.onLease('renew', renewal)).toEqual(FORBIDDEN);
    expect(records.audit({ leaseId })).toContainEqual(
      expect.objectContaining({ action: 'revoke', detail: { reason: 'token_changed' } }),
    );

    await establish({ caller: SECRETS.NEXT_TOKEN, executionId: 'run-3' });
    await gateway.restart();
    expect(records.delegations().map((one) => one.executionId)).toEqual(['run-3', 'run-2']);
  });

  test('refuses a body that is too large, not JSON, or of another shape or type', async () => {
    const gateway = await leased({ change: ({ limits }) => (limits.maxBodyBytes = 1024) });
    for (const [text, headers, status, code] of [
      [JSON.stringify('x'.repeat(2000)), {}, 413, 'PAYLOAD_TOO_LARGE'],
      ['{"secret', {}, 400, 'INVALID_REQUEST'],
      ['[]', {}, 400, 'INVALID_REQUEST'],
      ['{}', { 'content-type': 'text/plain' }, 415, 'UNSUPPORTED_MEDIA_TYPE'],
    ]) {
      const send = (name) => gateway.use(name, text, { headers });
      await expectEveryRoute(gateway, send, refusal(status, code));
    }
  });
});

describe('a delegation', () => {
  test('needs a known workload under its own name, and a known caller', async () => {
    const { url, records } = await testGateway();
    const { post, establish } = wireTo(url);
    for (const token of [undefined, 'wrong', SECRETS.LEAD_TOKEN])
      expect(await post('establish', token, {})).toEqual(UNAUTHENTICATED);
    for (const caller of ['wrong', SECRETS.DESK_TOKEN])
      expect(await establish({ caller })).toEqual(UNAUTHENTICATED);
    expect(await establish({ workloadSubject: 'kiosk' })).toEqual(FORBIDDEN);
    expect(records.delegations({ all: true })).toEqual([]);
  });

  test('is refused if the caller may have nothing of an audience', async () => {
    const { establish } = wireTo((await testGateway()).url);
    const conversation = (id) => ({ 'agent-context-infra': [`conversation:${id}:read`] });
    for (const grants of [
      { 'agent-model-infra': ['model-profile:other:invoke'] },
      { 'agent-model-infra': ['workspace:shop:read'] },
      { workspace: ['workspace:vault:execute'] },
      { 'agent-trace-infra': ['trace:run-2:write'] },
      conversation('viewer-1'),
      conversation('firstborn'),
    ])
      expect(await establish({ grants })).toEqual(FORBIDDEN);
    expect((await establish({ grants: conversation('lead-7:x') })).status).toBe(200);
  });

  test('has no more than the caller may have, for no longer than the limit', async () => {
    const change = ({ limits }) => (limits.maxLeaseSeconds = 100);
    const grants = { workspace: grantsOf().workspace };
    const gateway = await leased({ change }, { caller: SECRETS.VIEWER_TOKEN, grants });
    const [delegation] = gateway.records.delegations();
    expect(delegation.grants).toEqual({ workspace: ['workspace:shop:read'] });
    expect(delegation.expiresAtSeconds - delegation.createdAt / 1000).toBeLessThanOrEqual(100);
    const { list, write, execute } = bodiesFor();
    expect((await gateway.use('list', list)).status).toBe(200);
    await expectEveryRoute(gateway, gateway.use, FORBIDDEN, { write, execute });
    expect(await gateway.onLease('mint', { audience: 'agent-model-infra' })).toEqual(FORBIDDEN);
  });

  test('is of no use to another workload or execution, nor alone', async () => {
    const { onLease, records } = await leased();
    const body = { audience: 'workspace', ttlSeconds: 60, expectedRevision: 1 };
    for (const name of ['mint', 'renew', 'revoke']) {
      expect(await onLease(name, body, { token: '' })).toEqual(UNAUTHENTICATED);
      expect(await onLease(name, body, { token: SECRETS.KIOSK_TOKEN })).toEqual(
        refusal(404, 'NOT_FOUND'),
      );
      expect(await onLease(name, { ...body, executionId: 'run-2' })).toEqual(FORBIDDEN);
    }
    expect(records.delegations()).toMatchObject([{ status: 'active', revision: 1 }]);
  });

  test('renews from the expected revision only', async () => {
    const { onLease, records } = await leased();
    const renew = (key) => onLease('renew', { ttlSeconds: 3000, expectedRevision: 1 }, { key });
    const renewed = await renew('one');
    expect(await renew('one')).toEqual(renewed);
    expect(await renew('two')).toEqual(refusal(409, 'CONFLICT'));
    expect(records.delegations()).toMatchObject([{ ...renewed.body, revision: 2 }]);
  });
});

describe('an idempotency key', () => {
  test('is required, gives the first reply again, and cannot serve another request', async () => {
    const { url, records } = await testGateway();
    const { establish } = wireTo(url);
    expect(await establish({ key: '' })).toEqual(refusal(400, 'INVALID_REQUEST'));
    expect(await establish({ key: 'k', ttlSeconds: 99 })).toEqual(await establish({ key: 'k' }));
    expect(await establish({ key: 'k', executionId: 'run-2' })).toEqual(refusal(409, 'CONFLICT'));
    expect(records.delegations()).toHaveLength(1);
  });

  test('keeps a command or a report from being repeated, at once or after a restart', async () => {
    const { use, restart, file, records, leaseId } = await leased();
    const { execute, snapshot } = bodiesFor();
    const run = () =>
      use('execute', { ...execute, command: 'sh', args: ['-c', 'echo x >> count'] }, { key: 'k' });
    await Promise.all([run(), run(), use('snapshot', snapshot, { key: 's' })]);
    await restart();
    expect(await run()).toMatchObject({ status: 200, body: { exitCode: 0 } });
    expect((await use('snapshot', snapshot, { key: 's' })).status).toBe(200);
    expect(readFileSync(file('count'), 'utf8')).toBe('x\n');
    expect(records.show(leaseId).reports).toHaveLength(1);
  });
});

test('a read of a conversation gives the newest messages that fit in the limit', async () => {
  const { use } = await leased({ change: ({ limits }) => (limits.maxBodyBytes = 1024) });
  const messages = ['ä', 'ö', 'ü'].map((letter) => ({ role: 'user', text: letter.repeat(200) }));
  for (const message of messages)
    await use('appendMessages', { conversationId: 'first', messages: [message] });
  const { body } = await use('recentMessages', bodiesFor().recentMessages);
  expect(body.messages).toEqual(messages.slice(1));
});

test('a trace is refused if its metadata, which each span is stored with, is large', async () => {
  const gateway = await leased();
  const { appendSpans } = bodiesFor();
  appendSpans.metadata.task = { note: 'x'.repeat(9000) };
  await expectEveryRoute(gateway, gateway.use, refusal(400, 'INVALID_REQUEST'), { appendSpans });
});

test('a list past its limit is refused, with the field and the limit', async () => {
  const { use } = await leased();
  const many = (count) => Array(count).fill({});
  const [parts, hosts] = [many(50_000), many(100_001)];
  const usage = Object.fromEntries(many(1001).map((_, index) => [index, 1]));
  for (const [route, change, limit] of [
    ['chat', { messages: many(1_300_000) }, 'messages: a body must hold at most 250,000 values'],
    ['chat', { tools: many(10_001) }, 'tools: must have at most 10,000 items'],
    ['appendMessages', { messages: hosts }, 'messages: must have at most 100,000 items'],
    ['appendMessages', { messages: [{ parts }] }, 'messages[0]: must hold at most 50,000 values'],
    ['snapshot', { eventIds: hosts }, 'eventIds: must have at most 100,000 items'],
    ['derivation', { sourceEventIds: hosts }, 'sourceEventIds: must have at most 100,000 items'],
    ['modelInvocation', { usage }, 'usage: must have at most 1,000 keys'],
    ['appendSpans', { spans: parts }, 'spans: must have at most 1,000 items'],
    ['execute', { args: hosts }, 'args: must have at most 100,000 items'],
  ]) {
    const { status, body } = await use(route, { ...bodiesFor()[route], ...change });
    expect([status, body.error.message]).toEqual([400, `${limit}.`]);
  }
});

test('a model call takes no field that could reach another model or a paid tool', async () => {
  const { use, model } = await leased();
  for (const extra of [
    { models: ['large'] },
    { tools: [{ type: 'web_search' }] },
    { stream: false },
  ])
    expect(await use('chat', { ...bodiesFor().chat, ...extra })).toEqual(
      refusal(400, 'INVALID_REQUEST'),
    );
  expect(model.requests).toEqual([]);
});

test("a workspace that holds the gateway's own files does not show them", async () => {
  const { use } = await leased({ change: ({ workspaces }) => (workspaces.shop.path = '.') });
  const { read, write } = bodiesFor();
  for (const path of ['gateway.yaml', 'gateway-data/gateway.db']) {
    expect((await use('read', { ...read, path })).status).toBe(403);
    expect((await use('write', { ...write, path })).status).toBe(403);
  }
});

test('the audit log says who did what, and neither it nor any file or log holds a secret', async () => {
  const gateway = await leased();
  const { use, records, leaseId, cwd, log, tokens } = gateway;
  const { chat, write } = bodiesFor();
  await use('chat', chat);
  await use('write', write);
  await use('chat', { ...chat, model: 'large' });
  await gateway.post('chat', 'stranger', chat);
  records.revoke(leaseId, { by: 'oncall' });
  records.revoke(leaseId, { by: 'standby' });

  const entries = records.audit({ leaseId });
  expect(entries).toEqual(records.audit());
  const actor = { workload: 'desk', caller: 'lead', executionId: 'run-1' };
  expect(entries.filter(({ action }) => action !== 'mint')).toMatchObject([
    { ...actor, action: 'establish', outcome: 'allowed', detail: { grants: grantsOf('run-1') } },
    { ...actor, action: 'chat', outcome: 'allowed', requestId: 'request-1' },
    { ...actor, action: 'write', outcome: 'allowed', detail: { path: 'note', sizeBytes: 2 } },
    { ...actor, action: 'chat', outcome: 'FORBIDDEN', detail: { model: 'large' } },
    { ...actor, action: 'revoke', detail: { operator: 'oncall' } },
  ]);
  expect(records.audit({ limit: 2 })).toEqual(entries.slice(-2));
  expect(records.audit({ after: 1, limit: 2 })).toEqual(entries.slice(1, 3));
  expect(records.delegations()).toEqual([]);
  expect(records.delegations({ all: true, caller: 'viewer' })).toEqual([]);
  expect(records.delegations({ all: true })).toMatchObject([{ revokedBy: 'operator:oncall' }]);
  expect(() => records.revoke('unknown', { by: 'oncall' })).toThrow(/No delegation/);

  const data = join(cwd, 'gateway-data');
  expect(existsSync(join(data, 'gateway.db-wal'))).toBe(true);
  expect(readFileSync(join(data, '.gitignore'), 'utf8')).toBe('*\n');
  const files = readdirSync(data).map((name) => readFileSync(join(data, name), 'latin1'));
  const kept = [...files, ...log].join('');
  expect(log.join('')).toContain('UNAUTHENTICATED');
  for (const secret of [...Object.values(SECRETS), ...Object.values(tokens), 'Hello'])
    expect(kept.includes(secret), secret).toBe(false);
});
