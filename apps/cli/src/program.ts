import { createRequire } from 'node:module';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Flags, Handler } from './context.ts';
import type { Io } from './io.ts';
import { visible } from './terminal/visible.ts';

type Load = () => Promise<Handler>;
type Execute = (load: Load, flags: Flags, operands: string[]) => Promise<void>;

interface Definition {
  readonly usage: string;
  readonly summary: string;
  readonly options: readonly Option[];
  readonly examples: readonly string[];
  readonly load: Load;
}

function filled(value: string): string {
  // An unset shell variable must not quietly choose a default.
  if (value.trim() === '') throw new InvalidArgumentError('It must not be empty.');
  return value;
}

function count(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Give a whole number above 0.');
  return Number(value);
}

const single = (flags: string, meaning: string): Option =>
  new Option(flags, meaning).argParser(filled);
const repeated = (flags: string, meaning: string): Option =>
  new Option(flags, `${meaning} (may be repeated)`).argParser(
    (value, earlier: string[] | undefined) => [...(earlier ?? []), filled(value)],
  );

const json = new Option('--json', 'print one JSON value');
const dataDir = single(
  '--data-dir <dir>',
  'the folder of the journal (default: your state folder)',
);
const config = single('--config <file>', 'the configuration (default: ./tollgate.yaml)');
const allow = repeated('--allow <tool>', 'allow a tool, unless a rule is stricter');
const session = single('--session <id>', 'the session to start or go on with');
const by = single('--by <name>', 'the name to record (default: your user name)');
const agent = [
  single('--base-url <url>', 'an OpenAI-compatible server; its key is $TOLLGATE_API_KEY'),
  single('--model <name>', "the server's name for the model"),
  single('--workspace <dir>', 'the folder that tools work in (default: this one)'),
  allow,
  config,
  dataDir,
];
const reading = [dataDir, json];
const answering = [by, ...reading];

const MODEL = '--base-url http://127.0.0.1:11434/v1 --model qwen3';
const REQUEST = 'ticket-7.3f9a1c0b52de';

const RUNNING: readonly Definition[] = [
  {
    usage: 'run <task>',
    summary: 'Run a task, asking before any action that no rule allows',
    options: [...agent, session, json],
    examples: [`run "Summarise notes.md" ${MODEL}`, 'run "Shorten it" --session ticket-7'],
    load: async () => (await import('./commands/run.ts')).run,
  },
  {
    usage: 'chat',
    summary: 'Talk to the agent; type while it works to steer it',
    options: [...agent, session],
    examples: [`chat ${MODEL}`],
    load: async () => (await import('./commands/chat.ts')).chat,
  },
  {
    usage: 'resume <session>',
    summary: 'Go on with a waiting or interrupted turn, with the options that it had',
    options: [...agent, json],
    examples: ['resume ticket-7'],
    load: async () => (await import('./commands/run.ts')).resume,
  },
  {
    usage: 'steer <session> <message>',
    summary: 'Send a correction; no action starts until the model has read it',
    options: answering,
    examples: ['steer ticket-7 "Leave the tests alone"'],
    load: async () => (await import('./commands/send.ts')).steer,
  },
  {
    usage: 'cancel <session>',
    summary: 'End the turn that is running or waiting',
    options: answering,
    examples: ['cancel ticket-7'],
    load: async () => (await import('./commands/send.ts')).cancel,
  },
  {
    usage: 'demo',
    summary: 'Watch a refund survive a crash, on a scripted model',
    options: [],
    examples: ['demo'],
    load: async () => (await import('./demo/story.ts')).demo,
  },
];

const ANSWERING: readonly Definition[] = [
  {
    usage: 'approvals [session]',
    summary: 'Show in full all that waits for a person',
    options: reading,
    examples: ['approvals', 'approvals ticket-7 --json'],
    load: async () => (await import('./commands/records.ts')).approvals,
  },
  {
    usage: 'approve <request>',
    summary: 'Allow one call, once',
    options: [single('--args <json>', "replace all of the call's arguments"), ...answering],
    examples: [`approve ${REQUEST}`, `approve ${REQUEST} --args '{"path":"b.md","content":"Hi"}'`],
    load: async () => (await import('./commands/send.ts')).approve,
  },
  {
    usage: 'deny <request>',
    summary: 'Refuse a call',
    options: [single('--reason <text>', 'what to tell the model'), ...answering],
    examples: [`deny ${REQUEST} --reason "That file is generated"`],
    load: async () => (await import('./commands/send.ts')).deny,
  },
  {
    usage: 'answer <request> <text>',
    summary: "Answer the agent's question",
    options: answering,
    examples: [`answer ${REQUEST} "The second one"`],
    load: async () => (await import('./commands/send.ts')).answer,
  },
  {
    usage: 'settle <request>',
    summary: 'Say what became of an action whose outcome is unknown',
    options: [
      new Option('--outcome <outcome>', 'what you found; not_happened lets it run again')
        .choices(['happened', 'not_happened'])
        .makeOptionMandatory(),
      single('--result <text>', 'the result to give the model'),
      ...answering,
    ],
    examples: [`settle ${REQUEST} --outcome happened --result "Paid as re_81"`],
    load: async () => (await import('./commands/send.ts')).settle,
  },
];

const PROVING: readonly Definition[] = [
  {
    usage: 'sessions',
    summary: 'List the sessions, newest first',
    options: [
      new Option('--limit <count>', 'how many (default: 20; with --json, all)').argParser(count),
      ...reading,
    ],
    examples: ['sessions --limit 5'],
    load: async () => (await import('./commands/records.ts')).sessions,
  },
  {
    usage: 'show <session>',
    summary: "Print a session's transcript, or with --json its events",
    options: reading,
    examples: ['show ticket-7'],
    load: async () => (await import('./commands/records.ts')).show,
  },
  {
    usage: 'receipts <session>',
    summary: 'Show who allowed each call, and what came of it',
    options: reading,
    examples: ['receipts ticket-7 --json'],
    load: async () => (await import('./commands/records.ts')).receipts,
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
    load: async () => (await import('./commands/proof.ts')).verify,
  },
  {
    usage: 'export <session>',
    summary: 'Print a session as signed JSON, to verify elsewhere',
    options: reading,
    examples: ['export ticket-7 > ticket-7.json'],
    load: async () => (await import('./commands/proof.ts')).exportSession,
  },
  {
    usage: 'keys',
    summary: 'Print the public keys that verify an export',
    options: reading,
    examples: ['keys > keys.pem'],
    load: async () => (await import('./commands/proof.ts')).keys,
  },
];

const POLICY: readonly Definition[] = [
  {
    usage: 'check',
    summary: 'Check the configuration, its rules and their examples',
    options: [config, json],
    examples: ['policy check --config stricter.yaml'],
    load: async () => (await import('./commands/policy.ts')).check,
  },
  {
    usage: 'replay [sessions...]',
    summary: 'List the recorded calls that a policy would decide differently; no tool runs',
    options: [config, allow, ...reading],
    examples: ['policy replay --config stricter.yaml'],
    load: async () => (await import('./commands/policy.ts')).replay,
  },
];

const examplesText = (examples: readonly string[]): string =>
  ['\nExamples:', ...examples.map((example) => `  tollgate ${example}`)].join('\n');

function define(parent: Command, definitions: readonly Definition[], execute: Execute): void {
  for (const { usage, summary, options, examples, load } of definitions) {
    const command = parent.command(usage).description(summary);
    for (const option of options) command.addOption(option);
    command.addHelpText('after', examplesText(examples));
    command.action(() => execute(load, command.opts<Flags>(), command.args));
  }
}

/** The commands, their flags and their help. */
export function createProgram(io: Io, execute: Execute): Command {
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string };
  const program = new Command('tollgate')
    .description(
      'Run AI agents whose actions are allowed first, never silently repeated, and provable.',
    )
    .version(version)
    .helpCommand(false)
    .exitOverride()
    .showHelpAfterError('Add --help to see the usage and an example.')
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: (text) => io.stdout.write(text),
      // Its errors repeat what was typed.
      writeErr: (text) => io.stderr.write(text.split('\n').map(visible).join('\n')),
    })
    .addHelpText('after', examplesText(['demo', `run "Summarise notes.md" ${MODEL}`]))
    .addHelpText('after', '\nExit codes: 0 completed, 1 failed, 2 wrong usage, 3 waiting.');

  define(program.commandsGroup('Run:'), RUNNING, execute);
  define(program.commandsGroup('Answer:'), ANSWERING, execute);
  define(program.commandsGroup('Inspect:'), PROVING, execute);
  const policy = program.command('policy').description('Check a policy, or replay it');
  policy.addHelpText('after', examplesText(POLICY.flatMap(({ examples }) => examples)));
  define(policy, POLICY, execute);
  program.helpCommand(true);

  program
    .command('demo-worker <folder>', { hidden: true })
    .action((folder: string) =>
      execute(async () => (await import('./demo/worker.ts')).demoWorker, {}, [folder]),
    );
  return program;
}
