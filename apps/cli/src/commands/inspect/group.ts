import type { Group } from '../../program/definition.ts';
import { counted, reading, repeated, single } from '../../program/flags.ts';

/** The commands that read and prove what happened. */
export const inspectGroup: Group = {
  heading: 'Inspect',
  commands: [
    {
      usage: 'sessions',
      summary: 'List the sessions, newest first',
      options: [counted('--limit <count>', 'how many (default: 20; with --json, all)'), ...reading],
      examples: ['sessions --limit 5'],
      load: async () => (await import('./records.ts')).sessions,
    },
    {
      usage: 'show <session>',
      summary: "Print a session's transcript, or with --json its events",
      options: reading,
      examples: ['show ticket-7'],
      load: async () => (await import('./records.ts')).show,
    },
    {
      usage: 'receipts <session>',
      summary: 'Show who allowed each call, and what came of it',
      options: reading,
      examples: ['receipts ticket-7 --json'],
      load: async () => (await import('./records.ts')).receipts,
    },
    {
      usage: 'verify <session-or-file>',
      summary: 'Check the hashes and signatures of a session, or of an export',
      options: [
        repeated('--key <file>', 'check an exported file against these public keys'),
        single('--head <sequence:hash>', 'a head from an earlier check, which must still be there'),
        ...reading,
      ],
      examples: ['verify ticket-7', 'verify ticket-7.json --key keys.pem'],
      load: async () => (await import('./proof.ts')).verify,
    },
    {
      usage: 'export <session>',
      summary: 'Print a session as signed JSON, to verify elsewhere',
      options: reading,
      examples: ['export ticket-7 > ticket-7.json'],
      load: async () => (await import('./proof.ts')).exportSession,
    },
    {
      usage: 'keys',
      summary: 'Print the public keys that verify an export',
      options: reading,
      examples: ['keys > keys.pem'],
      load: async () => (await import('./proof.ts')).keys,
    },
  ],
};
