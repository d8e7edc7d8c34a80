// A server for a shop's support agent. The model is scripted; the tools and the journal are real.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { localWorkspace } from '@tollgate/adapter-local';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime, defineTool, inProcessEngine } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { builtinTools } from '@tollgate/tools';
import { z } from 'zod';
import { servedSessions, startServer } from '../../src/index.ts';
import { MARKUP, SCRIPTS, TOKENS } from './shop.ts';

const [folder, port] = process.argv.slice(2);

// None of the three about the order ends until all have begun, so they overlap on any machine.
let begun = 0;
let release;
const allBegun = new Promise((resolve) => (release = resolve));

async function together(takesMs, result) {
  if (++begun === 3) release();
  await allBegun;
  return sleep(takesMs, result);
}

const lookUp = (name, execute) =>
  defineTool({
    name,
    description: name,
    input: z.object({ order: z.string() }),
    effect: 'read',
    execute,
  });

const payment = (name, finish) =>
  defineTool({
    name,
    description: name,
    input: z.object({ order: z.string(), amount: z.number() }),
    effect: 'external',
    execute({ amount }) {
      appendFileSync(join(folder, 'ledger'), `${name} ${amount}\n`);
      return finish(amount);
    },
  });

async function respond({ messages }) {
  await sleep(300);
  return SCRIPTS[messages[0].text][messages.filter(({ role }) => role === 'assistant').length];
}

const workspace = localWorkspace(join(folder, 'files'));
const runtime = createRuntime({
  model: scriptedModel(respond),
  tools: [
    ...Object.values(builtinTools),
    lookUp('get_order', () => together(350, 'Order 1042: one desk lamp, $125.')),
    lookUp('get_charges', () => together(800, 'Two charges of $125, one second apart.')),
    lookUp('get_tickets', () => together(550, 'No earlier tickets.')),
    lookUp('get_review', () => MARKUP),
    payment('refund', (amount) => sleep(450, `Refunded $${amount}.`)),
    // It pays and never returns, so the server can be killed between the two.
    payment('give_credit', () => new Promise(() => {})),
  ],
  policy: [
    { tool: 'give_credit', decision: 'allow' },
    {
      name: 'large refunds',
      tool: 'refund',
      when: 'args.amount > 100',
      decision: 'ask',
      role: 'finance',
      selfApproval: true,
      reason: 'It is over $100.',
    },
    { name: 'customer records', effect: 'write', decision: 'ask', selfApproval: true },
  ],
  workspace,
  journal: sqliteJournal(join(folder, 'journal.db')),
});
const engine = inProcessEngine();
const { url } = await startServer({
  runtime,
  engine,
  port: Number(port),
  tokens: [
    {
      token: TOKENS.lead,
      caller: 'support-lead',
      tenant: 'acme',
      roles: ['run', 'approve', 'audit', 'finance'],
    },
    { token: TOKENS.auditor, caller: 'auditor', tenant: 'acme', roles: ['audit'] },
  ],
});
await engine.work(servedSessions(runtime));
process.on('disconnect', () => process.exit());
process.send(url);
