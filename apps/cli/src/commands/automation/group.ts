import type { Group } from '../../program/definition.ts';
import {
  allow,
  answering,
  by,
  config,
  counted,
  json,
  reading,
  repeated,
  single,
  unattended,
} from '../../program/flags.ts';

const RUN = 'automation:run:triage:20300107T070000000Z-scheduled';

/** Rights come from a grant. */
const executing = unattended.filter((option) => option !== allow);

/** The commands for work that runs unattended. */
export const automationGroup: Group = {
  heading: 'Automate',
  commands: [
    {
      usage: 'automation',
      summary: 'Publish, grant and run graphs of tool and agent steps',
      commands: [
        {
          usage: 'check <file>',
          summary: 'Check a definition against the tools and the policy',
          options: [config, json],
          examples: ['automation check triage.yaml'],
          load: async () => (await import('./revisions.ts')).check,
        },
        {
          usage: 'publish <file>',
          summary: 'Store a definition as a new revision, which needs a grant',
          options: answering,
          examples: ['automation publish triage.yaml'],
          load: async () => (await import('./revisions.ts')).publish,
        },
        {
          usage: 'grant <name>',
          summary: 'Let the latest revision use its operations, with nobody asked',
          options: [
            counted('--revision <number>', 'refuse unless this is the latest'),
            ...answering,
          ],
          examples: ['automation grant triage --revision 1'],
          load: async () => (await import('./revisions.ts')).grant,
        },
        {
          usage: 'revoke <name>',
          summary: 'Take its grants back; runs in progress start no further call',
          options: answering,
          examples: ['automation revoke triage'],
          load: async () => (await import('./revisions.ts')).revoke,
        },
        {
          usage: 'list',
          summary: 'List the automations, their grants and their next times',
          options: reading,
          examples: ['automation list'],
          load: async () => (await import('./revisions.ts')).list,
        },
        {
          usage: 'run <name>',
          summary: 'Run the latest revision now',
          options: [
            repeated('--input <name=value>', "an input's value; for an attachment, its file"),
            single('--key <text>', 'makes repeating this command go on with the same run'),
            by,
            ...executing,
            json,
          ],
          examples: ['automation run triage --input folder=tickets'],
          load: async () => (await import('./run.ts')).run,
        },
        {
          usage: 'resume <run>',
          summary: 'Go on with a run that was interrupted',
          options: [...executing, json],
          examples: [`automation resume ${RUN}`],
          load: async () => (await import('./run.ts')).resume,
        },
        {
          usage: 'cancel <run>',
          summary: 'End a run, wherever it is running',
          options: answering,
          examples: [`automation cancel ${RUN}`],
          load: async () => (await import('./records.ts')).cancel,
        },
        {
          usage: 'runs <name>',
          summary: 'List its runs, newest first',
          options: [counted('--limit <count>', 'how many (default: 20)'), ...reading],
          examples: ['automation runs triage'],
          load: async () => (await import('./records.ts')).runs,
        },
        {
          usage: 'show <run>',
          summary: "Show a run's graph, with each step's result and receipts",
          options: reading,
          examples: [`automation show ${RUN}`],
          load: async () => (await import('./records.ts')).show,
        },
      ],
    },
  ],
};
