import { Option } from 'commander';
import type { Group } from '../../program/definition.ts';
import { answering, ofTenant, reading, single, withAttribute, yes } from '../../program/flags.ts';

/** The commands that look after a whole store. */
export const storeGroup: Group = {
  heading: 'Look after the store',
  commands: [
    {
      usage: 'erase',
      summary: "Delete one person's sessions for good, and log that it was done",
      options: [
        withAttribute,
        single('--session <id>', 'this session').conflicts('attribute'),
        ofTenant,
        new Option('--dry-run', 'only show what would go'),
        yes,
        ...reading,
      ],
      examples: ['erase --attribute customer=007 --dry-run', 'erase --session ticket-7 --yes'],
      load: async () => (await import('./erase.ts')).erase,
    },
    {
      usage: 'prune',
      summary: 'Delete what is finished and older than the `retention` setting allows',
      options: reading,
      examples: ['prune'],
      load: async () => (await import('./upkeep.ts')).prune,
    },
    {
      usage: 'backup <file>',
      summary: 'Copy the SQLite journal and its key, even while it is in use',
      options: reading,
      examples: ['backup /backups/monday.db'],
      load: async () => (await import('./backup.ts')).backup,
    },
    {
      usage: 'restore <file>',
      summary: 'Put a backup in the place of the SQLite journal, and put the store on hold',
      options: [yes, ...reading],
      examples: ['restore /backups/monday.db --yes'],
      load: async () => (await import('./backup.ts')).restore,
    },
    {
      usage: 'hold',
      summary: 'Show, set or lift the hold, under which every action asks a person',
      options: reading,
      examples: ['hold'],
      load: async () => (await import('./hold.ts')).show,
      commands: [
        {
          usage: 'set',
          summary: 'Have every action ask a person, and pause schedules',
          options: [
            single('--reason <text>', 'why, for those who are asked').makeOptionMandatory(),
            ...answering,
          ],
          examples: ['hold set --reason "Restored from the dump of Monday"'],
          load: async () => (await import('./hold.ts')).set,
        },
        {
          usage: 'lift',
          summary: 'Let the policy decide again',
          options: answering,
          examples: ['hold lift --by ops-lead'],
          load: async () => (await import('./hold.ts')).lift,
        },
      ],
    },
    {
      usage: 'keys',
      summary: 'Print the public keys that verify exports and proofs; list, rotate or revoke them',
      options: [
        new Option('--note', 'in the form that verifiers of signed notes take'),
        ...reading,
      ],
      examples: ['keys > keys.pem', 'keys --note'],
      load: async () => (await import('./keys.ts')).print,
      commands: [
        {
          usage: 'list',
          summary: "Show each key's id, and whether it is current, retired or revoked",
          options: reading,
          examples: ['keys list'],
          load: async () => (await import('./keys.ts')).list,
        },
        {
          usage: 'rotate',
          summary: 'Sign with a new key from now on; the old one stays trusted',
          options: reading,
          examples: ['keys rotate'],
          load: async () => (await import('./keys.ts')).rotate,
        },
        {
          usage: 'revoke [key-id]',
          summary: 'End trust in a leaked key; what it signed before still verifies',
          options: [
            single(
              '--checkpoint <file>',
              'one from before the leak, where trust ends (default: now)',
            ),
            yes,
            ...reading,
          ],
          examples: ['keys revoke 9b1e44c07a3d52f8 --checkpoint monday.txt --yes'],
          load: async () => (await import('./keys.ts')).revoke,
        },
      ],
    },
    {
      usage: 'reindex',
      summary: 'Build the index behind lists and searches again, from the sessions',
      options: reading,
      examples: ['reindex'],
      load: async () => (await import('./upkeep.ts')).reindex,
    },
  ],
};
