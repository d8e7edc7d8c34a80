import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { AgentInfraSessionFactory, staticBindingResolver } from '@tollgate/adapter-infra';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createAutomations } from '@tollgate/automations';
import { startGateway } from '@tollgate/gateway';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { scriptedModel, scriptedModelServer } from '@tollgate/testing';

/** When the files were written. An approval lasts a week, so they are opened on that day too. */
const THAT_DAY = Date.UTC(2026, 11, 25);
const TOKENS = {
  DESK_TOKEN: 'desk-token-0123456789abcdef',
  LEAD_TOKEN: 'lead-token-0123456789abcdef',
};

export const authority = { caller: 'lead', credential: TOKENS.LEAD_TOKEN };
export const refundOf = (amount) => ({ calls: [{ name: 'refund', args: { amount } }] });

/** A refund desk on the journal in a folder. A refund of 13 is paid, and its reply is lost. */
export function openDesk(folder, script) {
  const paid = [];
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: { type: 'object', properties: { amount: { type: 'number' } } },
    effect: 'external',
    execute({ amount }) {
      paid.push(amount);
      if (amount === 13) throw new DOMException('No reply', 'TimeoutError');
      return `Refunded ${amount}`;
    },
  });
  const options = {
    model: scriptedModel(script),
    tools: [refund],
    agents: { clerk: {} },
    policy: [{ decision: 'allow' }, { tool: 'refund', when: 'args.amount > 100', decision: 'ask' }],
    journal: sqliteJournal(join(folder, 'journal.db')),
    now: () => THAT_DAY,
  };
  const { model } = options;
  return { runtime: createRuntime(options), automations: createAutomations(options), model, paid };
}

/** A gateway on the database in a folder, and a runtime that works through it. */
export async function openGateway(folder, script) {
  const model = await scriptedModelServer(script);
  const config = join(folder, 'gateway.yaml');
  const rights = { models: ['fast'], workspaces: { shop: ['read'] }, conversations: ['prices'] };
  const settings = {
    listen: { port: 0 },
    dataDir: 'gateway',
    workloads: { desk: { tokenEnv: 'DESK_TOKEN' } },
    callers: { lead: { tokenEnv: 'LEAD_TOKEN', ...rights } },
    models: { fast: { baseUrl: model.baseUrl } },
    workspaces: { shop: { path: 'shop' } },
  };
  mkdirSync(join(folder, 'shop'));
  writeFileSync(config, JSON.stringify(settings));
  const gateway = await startGateway({ config, env: TOKENS });
  const sessionFactory = new AgentInfraSessionFactory({
    gatewayUrl: gateway.url,
    workloadSubject: 'desk',
    workloadCredential: TOKENS.DESK_TOKEN,
    bindings: staticBindingResolver({ default: { model: 'fast', workspaceId: 'shop' } }),
  });
  const runtime = createRuntime({ sessionFactory });
  async function close() {
    await runtime.close();
    await gateway.close();
    await model.close();
  }
  return { runtime, model, config, close };
}
