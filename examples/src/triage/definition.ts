import type { AutomationDefinition, NodeDefinition } from '@tollgate/automations';
import { Labels } from './tools.ts';

const classify = (id: string, batch: number): NodeDefinition => ({
  type: 'agent',
  id,
  role: 'You sort support tickets.',
  prompt: 'Give each ticket its topic. Follow the guide, if there is one.',
  inputs: {
    tickets: { node: 'read', pointer: `/batches/${batch}` },
    guide: { attachment: 'guide' },
  },
  result: { type: 'json', schema: Labels, checks: ['size(result.labels) == size(inputs.tickets)'] },
});

export const triage: AutomationDefinition = {
  name: 'triage',
  objective: 'Tell the support team each morning what the tickets are about.',
  trigger: { cron: '0 8 * * mon-fri', timeZone: 'Europe/Paris' },
  inputs: {
    folder: { type: 'string', default: 'tickets' },
    guide: { type: 'attachment', optional: true },
  },
  capabilities: { writePaths: ['report.md'] },
  body: {
    type: 'sequence',
    nodes: [
      {
        type: 'tool',
        id: 'read',
        tool: 'read_tickets',
        inputs: { folder: { input: 'folder' } },
        result: { type: 'json' },
      },
      { type: 'parallel', branches: [classify('first', 0), classify('second', 1)] },
      {
        type: 'tool',
        id: 'report',
        tool: 'write_report',
        inputs: {
          path: 'report.md',
          first: { node: 'first', pointer: '/labels' },
          second: { node: 'second', pointer: '/labels' },
        },
      },
    ],
  },
};
