// Prints the digest of each sort of tool, with whichever version's packages it finds.
import { connectMcpServers } from '@tollgate/adapter-mcp';
import { defineTool } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { z } from 'zod';

const INPUTS = {
  plain: z.object({ order: z.string(), amount: z.number() }),
  empty: z.object({}),
  defaults: z.object({
    currency: z.enum(['EUR', 'USD']).default('EUR'),
    lines: z.array(z.object({ count: z.int().min(1).default(1) })).default([]),
    note: z.string().describe('For the customer').optional(),
  }),
  bounded: z.strictObject({
    amount: z.number().positive().max(100).multipleOf(0.01),
    email: z.email().nullable(),
    code: z.string().regex(/^[A-Z]{3}$/),
    day: z.iso.date().transform((text) => new Date(text)),
    tags: z.record(z.string(), z.union([z.string(), z.boolean()])),
  }),
  json_schema: {
    $schema: 'http://json-schema.org/draft-07/schema#',
    type: 'object',
    properties: {
      amount: { $ref: '#/definitions/amount' },
      id: { type: 'integer', format: 'int64' },
    },
    definitions: { amount: { type: 'number', maximum: 100, default: 5 } },
    required: ['amount'],
  },
};
const own = Object.entries(INPUTS).map(([name, input]) =>
  defineTool({
    name,
    description: 'Refund an order',
    input,
    effect: 'external',
    execute: () => '',
  }),
);

const files = { command: 'npx', args: ['-y', '@modelcontextprotocol/server-filesystem', '.'] };
const url = process.argv[2];
const mcp = await connectMcpServers({
  files,
  trusted: { ...files, trustAnnotations: true },
  shop: { url, overrides: { find_order: { effect: 'read' }, refund: { risk: 'critical' } } },
});
for (const { entry } of [...Object.values(builtinTools), ...own, ...mcp.tools])
  console.log(`${entry.name}: ${entry.digest}`);
await mcp.close();
