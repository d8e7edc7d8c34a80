// What the gateway adds to a streamed model call. The scripted model, the gateway and this client are
// three processes, and direct calls take turns with relayed ones, so that both meet the same load.
import { fork } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AgentInfraSessionFactory, staticBindingResolver } from '@tollgate/adapter-infra';
import { openaiCompatible } from '@tollgate/adapter-models';
import { OperationContext } from '@tollgate/ports';
import type { ModelRequest, ModelSession } from '@tollgate/ports';
import { Credential, ExecutionId, OperationId } from '@tollgate/types';
import { median } from './workload.ts';

const TARGET_MS = 2;
const WARM_UP_CALLS = 1000;
const CALLS = 2000;

const secrets = { KEY: randomUUID(), WORKLOAD: randomUUID(), CALLER: randomUUID() };
const request: ModelRequest = {
  instructions: 'You handle refunds. '.repeat(100),
  messages: [{ role: 'user', text: 'Refund order 7. '.repeat(400) }],
  tools: [],
};

const operation = (): OperationContext =>
  new OperationContext({
    operationId: OperationId.parse(randomUUID()),
    executionId: ExecutionId.parse('bench'),
    deadline: Infinity,
    signal: new AbortController().signal,
  });

const folder = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
const children: ChildProcess[] = [];

async function start(role: 'model' | 'gateway'): Promise<string> {
  const child = fork(new URL('gateway-child.ts', import.meta.url), [role, folder], {
    env: secrets,
  });
  children.push(child);
  const [url] = (await once(child, 'message')) as [string];
  return url;
}

async function relayedModel(baseUrl: string): Promise<ModelSession> {
  const settings = {
    listen: { port: 0 },
    workloads: { bench: { tokenEnv: 'WORKLOAD' } },
    callers: { bench: { tokenEnv: 'CALLER', models: ['fast'], workspaces: { empty: ['read'] } } },
    models: { fast: { baseUrl, apiKeyEnv: 'KEY' } },
    workspaces: { empty: { path: 'empty' } },
  };
  mkdirSync(join(folder, 'empty'));
  writeFileSync(join(folder, 'gateway.yaml'), JSON.stringify(settings));
  const factory = new AgentInfraSessionFactory({
    gatewayUrl: await start('gateway'),
    workloadSubject: 'bench',
    workloadCredential: secrets.WORKLOAD,
    bindings: staticBindingResolver({ default: { model: 'fast', workspaceId: 'empty' } }),
  });
  const scope = { agent: 'main' };
  const lease = await factory.establishDelegation(
    operation(),
    scope,
    new Credential(secrets.CALLER),
  );
  return (await factory.create(operation(), scope, { lease })).model;
}

async function callMs(model: ModelSession): Promise<number> {
  const context = operation();
  const startedAt = performance.now();
  const { finishReason } = await model.generate(context, request, () => undefined);
  if (finishReason !== 'stop') throw new Error(`The call ended with ${finishReason}.`);
  return performance.now() - startedAt;
}

try {
  const baseUrl = await start('model');
  const direct = openaiCompatible({ baseUrl, model: 'fast', apiKey: secrets.KEY });
  const relayed = await relayedModel(baseUrl);
  const pairs = [];
  for (let call = 0; call < WARM_UP_CALLS + CALLS; call++)
    pairs.push({ directMs: await callMs(direct), relayedMs: await callMs(relayed) });
  const measured = pairs.slice(WARM_UP_CALLS);
  const directMs = median(measured.map((pair) => pair.directMs));
  const relayedMs = median(measured.map((pair) => pair.relayedMs));
  const addedMs = relayedMs - directMs;
  console.log(`Median of ${CALLS} streamed calls to a scripted model, in ms.`);
  console.log(`Direct: ${directMs.toFixed(2)}. Through the gateway: ${relayedMs.toFixed(2)}.`);
  console.log(`Added: ${addedMs.toFixed(2)}, for a target of under ${TARGET_MS}.`);
  if (addedMs >= TARGET_MS) process.exitCode = 1;
} finally {
  for (const child of children) child.kill();
  rmSync(folder, { recursive: true, force: true });
}
