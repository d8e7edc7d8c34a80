import { InvalidArgumentError, Option } from 'commander';
import type { Group } from '../../program/definition.ts';
import { config, dataDir, single } from '../../program/flags.ts';

const MAX_WAIT_S = 86_400;

function seconds(value: string): number {
  if (/^\d+(\.\d+)?$/.test(value) && Number(value) <= MAX_WAIT_S) return Number(value);
  throw new InvalidArgumentError(`Give a number of seconds, from 0 to ${MAX_WAIT_S}.`);
}

/** With its overtime, the default is within the shortest of the clients' own time limits. */
const wait = new Option('--wait <seconds>', 'how long to hold a call that needs a person')
  .argParser(seconds)
  .default(30);

const skipPrompts = new Option(
  '--skip-prompts',
  'have Claude Code run what Tollgate lets through, without asking too',
);

const TITLES = { claude: 'Claude Code', codex: 'Codex', gemini: 'Gemini CLI' } as const;

const answering = (['claude', 'codex', 'gemini'] as const).map((client) => ({
  usage: client,
  summary: `Answer one hook event of ${TITLES[client]}, from standard input`,
  options: [wait, ...(client === 'claude' ? [skipPrompts] : []), config, dataDir],
  examples: [`hook ${client} --wait 120`],
  load: async () => (await import('./answer.ts')).answerFor(client),
}));

/** The commands that put the gate before a coding client's tools. */
export const hookGroup: Group = {
  heading: 'Guard a coding client',
  commands: [
    {
      usage: 'hook',
      summary: 'Put the policy before the tools of Claude Code, Codex or Gemini CLI',
      commands: [
        {
          usage: 'settings <client>',
          summary: 'Print the settings to paste, for claude, codex or gemini',
          options: [
            wait,
            skipPrompts,
            single('--command <words>', 'how to start tollgate (default: this very program)'),
            config,
            dataDir,
          ],
          examples: ['hook settings claude', 'hook settings codex --wait 0 --command tollgate'],
          load: async () => (await import('./settings.ts')).settings,
        },
        ...answering,
      ],
    },
  ],
};
