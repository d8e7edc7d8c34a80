import { appendFileSync } from 'node:fs';
import { once } from 'node:events';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { z } from 'zod';

const policy = [
  { decision: 'allow' },
  {
    name: 'daily refunds',
    tool: 'refund',
    limit: { sum: 'args.amount', per: 'args.customer', within: '24h', max: 500 },
    decision: 'deny',
  },
  {
    name: 'one deploy at a time',
    tool: 'deploy',
    limit: { per: 'args.service', max: 1, within: 'running' },
    decision: 'ask',
  },
];

/** Runs the runtime's methods for this process's parent. Each action is a line of the ledger. */
export function serveLimitedCalls(journal, ledger) {
  const note = (line) => appendFileSync(ledger, `${JSON.stringify(line)}\n`);
  const die = () => process.kill(process.pid, 'SIGKILL');
  const doom = { refundsLeft: Infinity, pays: true };
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ customer: z.string(), order: z.string(), amount: z.number() }),
    effect: 'external',
    execute(args) {
      const isLast = --doom.refundsLeft === 0;
      if (!isLast || doom.pays) note(args);
      if (isLast) die();
      return 'refunded';
    },
  });
  const deploy = defineTool({
    name: 'deploy',
    description: 'Deploy a service',
    input: z.object({ service: z.string(), isSlow: z.boolean() }),
    effect: 'external',
    async execute({ service, isSlow }) {
      note({ service, step: 'start' });
      if (isSlow) await once(process, 'finishDeploys');
      note({ service, step: 'end' });
      return 'deployed';
    },
  });
  const methods = {
    ...createRuntime({ journal, tools: [refund, deploy], policy }),
    dieAtRefund: async (refundsLeft, pays) => void Object.assign(doom, { refundsLeft, pays }),
    finishDeploys: async () => process.emit('finishDeploys'),
  };
  process.on('message', async ({ id, method, args }) => {
    const reply = await methods[method](...args).catch(({ code }) => ({ error: code }));
    process.send({ id, reply });
  });
  process.send('ready');
}
