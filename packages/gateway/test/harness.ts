import { randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { AgentInfraSessionFactory, staticBindingResolver } from '@tollgate/adapter-infra';
import { OperationContext } from '@tollgate/ports';
import { scriptedModelServer } from '@tollgate/testing';
import { Credential } from '@tollgate/types';
import { onTestFinished } from 'vitest';
import { startTimedGateway } from '../src/gateway.ts';
import { openGatewayRecords } from '../src/index.ts';

export const SECRETS = {
  PROVIDER_KEY: 'provider-key-0123456789abcdef',
  DESK_TOKEN: 'desk-token-0123456789abcdef',
  KIOSK_TOKEN: 'kiosk-token-0123456789abcdef',
  LEAD_TOKEN: 'lead-token-0123456789abcdef',
  NEXT_TOKEN: 'next-token-0123456789abcdef',
  VIEWER_TOKEN: 'viewer-token-0123456789abcdef',
};

export const authority = { caller: 'lead', credential: SECRETS.LEAD_TOKEN };

export function scratch() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-gateway-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

function settingsFor(baseUrl) {
  const model = { baseUrl, apiKeyEnv: 'PROVIDER_KEY', maxRetries: 0 };
  return {
    listen: { port: 0 },
    workloads: { desk: { tokenEnv: 'DESK_TOKEN' }, kiosk: { tokenEnv: 'KIOSK_TOKEN' } },
    callers: {
      lead: {
        tokenEnv: 'LEAD_TOKEN',
        models: ['fast', 'large'],
        workspaces: { shop: ['read', 'write', 'execute'], vault: ['read', 'write'] },
        conversations: ['first', 'second', 'lead-*'],
      },
      viewer: { tokenEnv: 'VIEWER_TOKEN', models: ['fast'], workspaces: { shop: ['read'] } },
    },
    models: { fast: { ...model, name: 'scripted-1' }, large: { ...model } },
    workspaces: { shop: { path: 'shop', sandbox: 'none' }, vault: { path: 'vault' } },
    limits: {},
  };
}

export const operationOf = (executionId, terms = {}) =>
  new OperationContext({
    executionId,
    operationId: randomUUID(),
    deadline: Infinity,
    signal: new AbortController().signal,
    ...terms,
  });

export function factoryFor(gatewayUrl, { binding, ...options } = {}) {
  const factory = new AgentInfraSessionFactory({
    gatewayUrl,
    workloadSubject: 'desk',
    workloadCredential: SECRETS.DESK_TOKEN,
    bindings: staticBindingResolver({
      default: { model: 'fast', workspaceId: 'shop', ...binding },
    }),
    ...options,
  });
  onTestFinished(() => factory.close());
  return factory;
}

/** A new execution with its sessions. */
export async function execute(factory, { token = SECRETS.LEAD_TOKEN, conversationId } = {}) {
  const executionId = randomUUID();
  const operation = (terms) => operationOf(executionId, terms);
  const scope = { agent: 'main', conversationId };
  const lease = await factory.establishDelegation(operation(), scope, new Credential(token));
  const sessions = await factory.create(operation(), scope, { lease });
  return { ...sessions, lease, operation, executionId, leaseId: lease.leaseRef.split(':')[1] };
}

/** A real gateway in this process, before a scripted model. `change` edits its settings in place. */
export async function testGateway({ script = [], change } = {}) {
  const cwd = scratch();
  const model = await scriptedModelServer(script, {
    apiKey: SECRETS.PROVIDER_KEY,
    acceptsAudio: true,
  });
  const settings = settingsFor(model.baseUrl);
  const clock = { aheadMs: 0 };
  const log = [];
  for (const name of ['shop', 'vault']) fs.mkdirSync(join(cwd, name));

  function start(edit) {
    edit?.(settings);
    fs.writeFileSync(join(cwd, 'gateway.yaml'), JSON.stringify(settings));
    const now = () => Date.now() + clock.aheadMs;
    return startTimedGateway({ cwd, env: SECRETS, now, log: { write: (line) => log.push(line) } });
  }
  let gateway = await start(change);
  settings.listen.port = Number(new URL(gateway.url).port);
  const records = await openGatewayRecords({ cwd });
  onTestFinished(async () => {
    records.close();
    await model.close();
    await gateway.close();
  });
  return {
    url: gateway.url,
    cwd,
    model,
    clock,
    log,
    records,
    file: (path) => join(cwd, 'shop', path),
    factory: (options) => factoryFor(gateway.url, options),
    async restart(edit) {
      await gateway.close();
      gateway = await start(edit);
    },
  };
}
