import { defineTool } from '@tollgate/runtime';
import { z } from 'zod';

const Label = z.object({ ticket: z.string(), topic: z.enum(['billing', 'delivery', 'other']) });
export const Labels = z.object({ labels: z.array(Label) });

export const readTickets = defineTool({
  name: 'read_tickets',
  description: 'Read the start of each ticket in a folder, in two batches',
  input: z.object({ folder: z.string() }),
  effect: 'read',
  untrusted: true, // customers wrote them
  footprint: ({ folder }) => ({ reads: [`file:${folder}`] }),
  async execute({ folder }, { workspace }) {
    if (!workspace) throw new Error('This tool needs a workspace.');
    const listing = await workspace.list(folder, { recursive: false, maxEntries: 40 });
    if (listing.truncated) throw new Error('There are more than 40 tickets.');
    const tickets = [];
    for (const { path } of listing.entries) {
      const { bytes } = await workspace.read(path, { maxBytes: 1000 });
      tickets.push({ ticket: path, text: new TextDecoder().decode(bytes) });
    }
    const half = Math.ceil(tickets.length / 2);
    return { batches: [tickets.slice(0, half), tickets.slice(half)] };
  },
});

export const writeReport = defineTool({
  name: 'write_report',
  description: 'Write the report of the tickets and their topics',
  input: z.object({ path: z.string(), first: z.array(Label), second: z.array(Label) }),
  effect: 'write',
  footprint: ({ path }) => ({ writes: [`file:${path}`] }),
  async execute({ path, first, second }, { workspace }) {
    if (!workspace) throw new Error('This tool needs a workspace.');
    const lines = [...first, ...second].map(({ ticket, topic }) => `- ${ticket}: ${topic}\n`);
    await workspace.write(path, lines.join(''));
    return `Wrote ${lines.length} tickets to ${path}`;
  },
});
