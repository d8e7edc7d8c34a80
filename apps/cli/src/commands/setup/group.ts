import { Option } from 'commander';
import type { Group } from '../../program/definition.ts';
import { allow, choosingModel, config, json, reading, single } from '../../program/flags.ts';
import { gatewayCommands } from '../gateway/group.ts';

/** The commands that write and check a configuration. */
export const setupGroup: Group = {
  heading: 'Set up',
  commands: [
    {
      usage: 'init',
      summary: 'Write a commented tollgate.yaml with a safe policy',
      options: [...choosingModel, json],
      examples: ['init', 'init --model anthropic/claude-sonnet-4-5'],
      load: async () => (await import('./init.ts')).init,
    },
    {
      usage: 'schema',
      summary: 'Print the JSON Schema of tollgate.yaml, for an editor',
      options: [json],
      examples: ['schema > tollgate.schema.json'],
      load: async () => (await import('./init.ts')).schema,
    },
    {
      usage: 'policy',
      summary: 'Check a policy, or replay it',
      commands: [
        {
          usage: 'check',
          summary: 'Check the configuration, its rules and their examples',
          options: [config, json],
          examples: ['policy check --config stricter.yaml'],
          load: async () => (await import('./policy.ts')).check,
        },
        {
          usage: 'replay [sessions...]',
          summary: 'List the recorded calls that a policy would decide differently; no tool runs',
          options: [allow, ...reading],
          examples: ['policy replay --config stricter.yaml'],
          load: async () => (await import('./policy.ts')).replay,
        },
      ],
    },
    {
      usage: 'adopt [names...]',
      summary: "Take over this project's data from its old place, or from an earlier version",
      options: [
        new Option('--all', 'take all that is of no known project'),
        single('--workspace <dir>', 'the project, if it has no configuration (default: this one)'),
        config,
        json,
      ],
      examples: ['adopt', 'adopt digest @default:ticket-7', 'adopt /old/place/of/the/project'],
      load: async () => (await import('./adopt.ts')).adopt,
    },
    gatewayCommands,
  ],
};
