import { createRequire } from 'node:module';
import { Command } from 'commander';
import { answerGroup } from '../commands/answer/group.ts';
import { automationGroup } from '../commands/automation/group.ts';
import { hookGroup } from '../commands/hook/group.ts';
import { inspectGroup } from '../commands/inspect/group.ts';
import { runGroup } from '../commands/run/group.ts';
import { serviceGroup } from '../commands/service/group.ts';
import { setupGroup } from '../commands/setup/group.ts';
import { storeGroup } from '../commands/store/group.ts';
import type { Flags } from '../context.ts';
import type { Io } from '../io.ts';
import { visible } from '../terminal/visible.ts';
import type { Definition, Load } from './definition.ts';

const GROUPS = [
  runGroup,
  answerGroup,
  inspectGroup,
  storeGroup,
  automationGroup,
  serviceGroup,
  hookGroup,
  setupGroup,
];

const FIRST_EXAMPLES = ['demo', 'init', 'run "Summarise notes.md" --model ollama/qwen3'];

type Execute = (load: Load, flags: Flags, operands: string[]) => Promise<void>;

const examplesText = (examples: readonly string[]): string =>
  ['\nExamples:', ...examples.map((example) => `  tollgate ${example}`)].join('\n');

function define(parent: Command, definition: Definition, execute: Execute): void {
  const { commands = [] } = definition;
  const actions = 'load' in definition ? [definition, ...commands] : commands;
  const examples = actions.flatMap((action) => action.examples);
  const isDefault = 'load' in definition && definition.isDefault;
  const command = parent
    .command(definition.usage, { hidden: examples.length === 0, isDefault })
    .description(definition.summary)
    .addHelpText('after', examplesText(examples));
  for (const action of commands) define(command, action, execute);
  if (!('load' in definition)) return;
  for (const option of definition.options) command.addOption(option);
  // A command takes its own flags from the whole line, so those under it find theirs with it.
  command.action(() => execute(definition.load, command.optsWithGlobals<Flags>(), command.args));
}

/** The commands, their flags and their help. */
export function createProgram(io: Io, execute: Execute): Command {
  const { version } = createRequire(import.meta.url)('../../package.json') as { version: string };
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
    .addHelpText('after', examplesText(FIRST_EXAMPLES))
    .addHelpText('after', '\nExit codes: 0 completed, 1 failed, 2 wrong usage, 3 waiting.');

  for (const { heading, commands } of GROUPS) {
    program.commandsGroup(`${heading}:`);
    for (const definition of commands) define(program, definition, execute);
  }
  return program.helpCommand('help [command]', 'Show the flags of a command, with an example');
}
