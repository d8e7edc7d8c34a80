import { Option } from 'commander';
import type { Definition } from '../../program/definition.ts';
import { by, counted, json, single } from '../../program/flags.ts';

const config = single('--config <file>', "the gateway's configuration (default: ./gateway.yaml)");

const LEASE = '6f1c2a9e-4b7d-4e0a-9c55-0d3b8a71e2f4';

/** The commands that run a gateway, and oversee it. */
export const gatewayCommands: Definition = {
  usage: 'gateway',
  summary: 'Serve models and workspaces to agents that hold no key',
  commands: [
    {
      usage: 'start',
      summary: 'Serve until interrupted (the default)',
      isDefault: true,
      options: [config],
      examples: ['gateway start --config /etc/tollgate/gateway.yaml'],
      load: async () => (await import('./start.ts')).start,
    },
    {
      usage: 'delegations',
      summary: 'List the delegations in force, newest first',
      options: [
        new Option('--all', 'also those that have ended'),
        single('--caller <name>', "only this caller's"),
        counted('--limit <count>', 'how many (default: all)'),
        config,
        json,
      ],
      examples: ['gateway delegations --caller pricing'],
      load: async () => (await import('./records.ts')).delegations,
    },
    {
      usage: 'show <lease>',
      summary: "Print a delegation with its execution's trace and context audit",
      options: [config, json],
      examples: [`gateway show ${LEASE}`],
      load: async () => (await import('./records.ts')).show,
    },
    {
      usage: 'revoke <lease>',
      summary: 'End a delegation, and stop what it is doing',
      options: [by, config, json],
      examples: [`gateway revoke ${LEASE}`],
      load: async () => (await import('./records.ts')).revoke,
    },
    {
      usage: 'audit [lease]',
      summary: 'Print the newest entries of the audit log',
      options: [
        counted('--limit <count>', 'how many (default: 100)'),
        counted('--from <sequence>', 'start at this entry instead'),
        config,
        json,
      ],
      examples: ['gateway audit', 'gateway audit --from 1 --limit 10000 --json'],
      load: async () => (await import('./records.ts')).audit,
    },
  ],
};
