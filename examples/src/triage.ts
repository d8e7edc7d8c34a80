// Run it in a folder that has a folder of tickets.
import { localWorkspace } from '@tollgate/adapter-local';
import { openaiCompatible } from '@tollgate/adapter-models';
import { sqliteJournal } from '@tollgate/adapter-sqlite';
import { createAutomations } from '@tollgate/automations';
import { triage } from './triage/definition.ts';
import { readTickets, writeReport } from './triage/tools.ts';

const baseUrl = process.env.BASE_URL ?? 'http://127.0.0.1:11434/v1';
const model = openaiCompatible({ baseUrl, model: 'qwen3' });
const journal = sqliteJournal('.tollgate/journal.db');
const workspace = localWorkspace('.');

const automations = createAutomations({
  model,
  tools: [readTickets, writeReport],
  workspace,
  journal,
});
await automations.publish(triage, { by: 'author' });
await automations.grant('triage', { by: 'support-lead' });
const run = await automations.run('triage', { by: 'author' });

for (const { id, state } of run.steps) console.log(id, state);
console.log(run.status);
await Promise.all([journal.close(), model.close()]);
