// A server on SQLite, whose tool pays through the service at its second argument.
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createRuntime, defineTool } from '@tollgate/runtime';
import { z } from 'zod';
import { startServer } from '../../src/index.ts';

const [path, payments] = process.argv.slice(2);
const refund = defineTool({
  name: 'refund',
  description: 'Refund an order',
  input: z.object({ order: z.string() }),
  effect: 'external',
  execute: async ({ order }) => (await fetch(`${payments}/${order}`)).text(),
});
const policy = [{ tool: 'refund', decision: 'allow' }];
const runtime = createRuntime({ journal: sqliteJournal(path), tools: [refund], policy });
const { url, generatedToken } = await startServer({ runtime, port: 0 });
process.send({ url, token: generatedToken });
