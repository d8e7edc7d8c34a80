import { appendFileSync } from 'node:fs';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { z } from 'zod';

/** Makes the calls that this process's parent sends. Each refund is a line of the ledger. */
export function serveCalls(journal, ledger) {
  let hangs = false;
  const refund = defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ order: z.string() }),
    effect: 'external',
    async execute({ order }) {
      appendFileSync(ledger, `${order}\n`);
      // Long enough for the others to find the call under way.
      await new Promise((resolve) => hangs || setTimeout(resolve, 20));
      return { refundedBy: process.pid };
    },
  });
  const runtime = createRuntime({ journal, tools: [refund], policy: [{ decision: 'allow' }] });
  process.on('message', async (message) => {
    hangs = message.hangs;
    process.send(await runtime.call(message.request).catch(({ code }) => ({ error: code })));
  });
  process.send('ready');
}
