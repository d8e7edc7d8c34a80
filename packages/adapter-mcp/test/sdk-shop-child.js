import { setTimeout as sleep } from 'node:timers/promises';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { announceOn, shopServer } from './sdk-shop.js';

const [planFile, speaks, delayMs = 0] = process.argv.slice(2);

await sleep(Number(delayMs));
if (speaks === 'legacy') {
  await shopServer(planFile, { era: 'legacy' }, announceOn).connect(new StdioServerTransport());
} else {
  const legacy = speaks === 'modern' ? 'reject' : 'serve';
  serveStdio((context) => shopServer(planFile, context, announceOn), { legacy });
}
