import { homedir } from 'node:os';
import { delimiter, join, relative } from 'node:path';
import type {
  Capability,
  OperationContext,
  ProcessInvocation,
  ProcessResult,
} from '@tollgate/ports';
import { failure, HOW_TO_LET_THROUGH } from '../failures.ts';
import type { Settings } from '../options.ts';
import { isWithin } from '../real-path.ts';
import { bubblewrap, findBubblewrap } from './bubblewrap.ts';
import { gitFiles } from './git-files.ts';
import { withMarks } from './git-marks.ts';
import { setAside } from './set-aside.ts';
import { supervise } from './supervise.ts';
import type { Launcher } from './supervise.ts';
import { survey } from './survey.ts';
import type { Survey } from './survey.ts';

/** Linux takes no single argument of 128 KiB or more. */
const MAX_ARGUMENT_BYTES = 128 * 1024 - 1;

/** Bubblewrap takes 9,000 arguments, those of the command included. */
const MAX_SANDBOX_WORDS = 8900;

/** Asks programs for plain output, since nobody is there to page through it. */
const PLAIN_ENVIRONMENT = { LANG: 'C.UTF-8', TERM: 'dumb', NO_COLOR: '1', PAGER: 'cat' };

function unconfined({ commands }: Settings): Launcher {
  const path = [...commands.toolchains.map((folder) => join(folder, 'bin')), process.env.PATH];
  return { prefix: [], env: { PATH: path.filter(Boolean).join(delimiter), HOME: homedir() } };
}

/** A program says only that permission is denied, which invites a way around. */
function noteOnCovered(root: string, { secrets }: Survey, output: string): string {
  const words = [...new Set(output.split(/[\s:'"‘’]+/))].map((word) =>
    word.replace(/^(\.|\/workspace)\//, ''),
  );
  const named = secrets
    .map(({ path }) => relative(root, path))
    .find((path) => words.some((word) => isWithin(path, word)));
  if (named === undefined) return '';
  return `\n[${named} is protected, so commands cannot open or change it. Work without it, or ask the user to do that step. ${HOW_TO_LET_THROUGH}]`;
}

/** Runs a program in the workspace, in the sandbox that the settings name. */
export async function execute(
  operation: OperationContext,
  invocation: ProcessInvocation,
  capability: Capability,
  settings: Settings,
): Promise<ProcessResult> {
  const { root, sandbox, commands } = settings;
  for (const word of [invocation.command, ...invocation.args]) {
    if (word.includes('\0') || Buffer.byteLength(word) > MAX_ARGUMENT_BYTES) {
      throw failure('command_invalid');
    }
  }
  const runner =
    ({ prefix, env }: Launcher) =>
    (within: OperationContext, program: ProcessInvocation): ReturnType<typeof supervise> =>
      supervise(within, program, root, {
        prefix,
        env: { ...PLAIN_ENVIRONMENT, ...env, ...commands.env },
      });
  if (sandbox === 'none') {
    return {
      ...(await runner(unconfined(settings))(operation, invocation)),
      sandbox,
      network: true,
    };
  }

  const program = await findBubblewrap(root);
  // A network namespace is all or nothing, so a narrower host scope can only mean nothing.
  const network = commands.network && capability.hosts.includes('*');
  const found = await survey(operation, settings, capability);
  const forGit = gitFiles(settings, found);
  let ended;
  try {
    const launcher = await bubblewrap(program, settings, found, network, forGit.shown);
    if (launcher.prefix.length > MAX_SANDBOX_WORDS) throw failure('sandbox_too_many_paths');
    ended = await withMarks(operation, invocation, { root, found }, runner(launcher));
  } finally {
    forGit.remove();
  }
  const notes = await setAside(root, found.absent).catch(() => {
    throw failure('workspace_failed', 'unknown');
  });
  const wasRefused = ended.exitCode !== 0 || ended.output.includes('Permission denied');
  const covered = wasRefused ? noteOnCovered(root, found, ended.output) : '';
  return { ...ended, output: ended.output + covered + notes, sandbox, network };
}
