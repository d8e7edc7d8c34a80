const LEASES = '/v1/gateway/execution-delegations';
const executionId = 'tour';
const conversationId = 'pricing-list';
const workspaceId = 'shop';

const grants = {
  'agent-model-infra': ['model-profile:fast:invoke'],
  workspace: ['read', 'write', 'execute'].map((access) => `workspace:shop:${access}`),
  'agent-trace-infra': [`trace:${executionId}:write`],
  'agent-context-infra': [
    `conversation:${conversationId}:read`,
    `conversation:${conversationId}:append`,
    `context-audit:${conversationId}:write`,
  ],
};

/** Calls each route of the manual's gateway under one lease, and oversees it by command. */
export default async function tour({ get, post, tollgate, env }) {
  let calls = 0;
  const bearing = (token) => (path, body, headers) =>
    post(path, body, {
      authorization: `Bearer ${token}`,
      'idempotency-key': `key-${++calls}`,
      ...headers,
    });

  for (const path of ['/health/live', '/health/ready', '/.well-known/agent-infra']) await get(path);

  const workload = bearing(env.DESK_TOKEN);
  const terms = { executionId, ttlSeconds: 900 };
  const caller = { 'x-caller-authorization': `Bearer ${env.PRICING_TOKEN}` };
  const { leaseId, revision } = await workload(
    LEASES,
    { ...terms, workloadSubject: 'desk', grants },
    caller,
  );
  const lease = `${LEASES}/${leaseId}`;
  await workload(`${lease}:renew`, { ...terms, expectedRevision: revision });
  await workload(`${lease}:renew`, { ...terms, expectedRevision: revision + 5 });
  const clientFor = async (audience) =>
    bearing((await workload(`${lease}/credentials:mint`, { executionId, audience })).accessToken);

  const model = await clientFor('agent-model-infra');
  const chat = { model: 'fast', stream: true, messages: [{ role: 'user', content: 'Hello' }] };
  await model('/v1/model/chat/completions', chat);
  await model('/v1/model/chat/completions', { ...chat, model: 'another' });

  const context = await clientFor('agent-context-infra');
  const messages = [{ role: 'user', text: 'Hello' }];
  await context('/v1/context/messages/batch', { conversationId, messages });
  await context('/v1/context/messages/recent', { conversationId, limit: 10 });
  const snapshot = { conversationId, snapshotId: 'one' };
  const seen = { instructionsDigest: 'digest', eventIds: ['a'], tools: [], estimatedTokens: 1 };
  await context('/v1/context/audit/snapshots', { ...snapshot, ...seen });
  const derived = { eventId: 'b', method: 'model', sourceEventIds: ['a'] };
  await context('/v1/context/audit/derivations', { conversationId, ...derived });
  await context('/v1/context/audit/model-invocations', {
    ...snapshot,
    purpose: 'step',
    model: 'fast',
  });

  const trace = await clientFor('agent-trace-infra');
  await trace('/v1/trace/spans', {
    executionId,
    metadata: {
      workspaceId,
      model: 'fast',
      definitionId: 'main',
      definitionVersion: '1',
      task: {},
    },
    spans: [{ kind: 'run', name: 'main', startedAt: 1, finishedAt: 2, status: 'completed' }],
  });

  const workspace = await clientFor('workspace');
  const file = { workspaceId, path: 'a.txt' };
  const range = { maxBytes: 100, offsetBytes: 0 };
  await workspace('/v1/workspace/describe', { workspaceId });
  await workspace('/v1/workspace/read', { ...file, ...range });
  await workspace('/v1/workspace/write', { ...file, base64: btoa('Hello') });
  await workspace('/v1/workspace/resolve', file);
  await workspace('/v1/workspace/read', { ...file, ...range });
  await workspace('/v1/workspace/list', {
    workspaceId,
    path: '.',
    recursive: true,
    maxEntries: 10,
  });
  const confinement = { readPaths: ['.'], writePaths: ['.'], hosts: [] };
  const command = { command: 'echo', args: ['Hello'], maxOutputBytes: 100, confinement };
  await workspace('/v1/workspace/execute', { workspaceId, ...command });
  await workspace('/v1/workspace/describe', {});
  await bearing('no-such-token')('/v1/workspace/describe', { workspaceId });

  await tollgate('gateway', 'delegations', '--all', '--caller', 'pricing');
  await tollgate('gateway', 'show', leaseId);
  await tollgate('gateway', 'revoke', leaseId);
  await tollgate('gateway', 'audit', leaseId, '--from', '1');
  await workspace('/v1/workspace/describe', { workspaceId });
  await workload(`${lease}:revoke`, { executionId });
}
