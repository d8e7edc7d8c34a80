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
import { findGuarded, HOW_TO_CHANGE, restoreGuarded } from '../unsandboxed/guard.ts';
import type { Guarded } from '../unsandboxed/guard.ts';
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

/**
 * A program finds a covered folder empty, or says only that permission is denied, which invites a way
 * around. So the note is for a path that the script names, or that a complaint does.
 */
function noteOnCovered(
  root: string,
  { secrets }: Survey,
  script: string,
  { exitCode, output }: Pick<ProcessResult, 'exitCode' | 'output'>,
): string {
  const complaints = exitCode !== 0 || output.includes('Permission denied') ? output : '';
  const words = [...new Set(`${script} ${complaints}`.split(/[\s:;'"‘’]+/))].map((word) =>
    word.replace(/^(\.|\/workspace)\//, ''),
  );
  const paths = secrets.map(({ path }) => relative(root, path));
  const named =
    paths.find((path) => words.some((word) => isWithin(path, word))) ??
    // The folders above a covered path cannot be moved either.
    paths.find(
      (path) =>
        complaints.includes('resource busy') && words.some((word) => path.startsWith(`${word}/`)),
    );
  if (named === undefined) return '';
  return `\n[${named} is protected, so commands cannot open, change or move it. Work without it, or ask the user to do that step. ${HOW_TO_LET_THROUGH}]`;
}

/** The same for a file that may be read, of which a program says that it is read-only or busy. */
function noteOnGuarded(root: string, { readOnly }: Guarded, output: string): string {
  const complaints = output
    .split('\n')
    .filter((line) => /read-only file system|resource busy/i.test(line))
    .join('\n');
  const named = readOnly
    .map((path) => relative(root, path))
    .find((path) => complaints.includes(path));
  return named === undefined ? '' : `\n[${named} is read-only to commands. ${HOW_TO_CHANGE}]`;
}

/** The same for git's settings, when a command is shown a copy without their credentials. */
function noteOnGitSettings({ gitSettings }: Survey, output: string): string {
  if (gitSettings.length === 0 || !output.includes('could not write config file')) return '';
  return "\n[Git's settings hold a credential, so commands cannot change them. Use `git -c name=value`, or ask the user to make the change.]";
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
    ({ env, ...launcher }: Launcher) =>
    (within: OperationContext, program: ProcessInvocation): ReturnType<typeof supervise> =>
      supervise(within, program, root, {
        ...launcher,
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
  const surveyed = await survey(operation, settings, capability);
  const covered = surveyed.secrets.map(({ path }) => path);
  const reach = { root, writable: surveyed.writable, covered };
  const guarded = await findGuarded(operation, settings, reach, invocation);
  const script = [invocation.command, ...invocation.args].join(' ');
  const found = {
    ...surveyed,
    namesGit: /\bgit\s/.test(script),
    readOnly: [...surveyed.readOnly, ...guarded.readOnly],
    held: [...guarded.links.keys(), ...guarded.gitSettings.keys()],
  };
  const forGit = gitFiles(settings, found);
  let ended;
  try {
    const launcher = await bubblewrap(program, settings, found, network, forGit.shown);
    if (launcher.prefix.length > MAX_SANDBOX_WORDS) throw failure('sandbox_too_many_paths');
    ended = await withMarks(operation, invocation, { root, found }, runner(launcher));
  } finally {
    forGit.remove();
  }
  let notes: string;
  try {
    notes = await setAside(root, found.absent);
    notes += await restoreGuarded(operation, reach, guarded);
  } catch {
    throw failure('workspace_failed', 'unknown');
  }
  const onCovered =
    noteOnCovered(root, found, script, ended) + noteOnGitSettings(found, ended.output);
  const output = ended.output + onCovered + noteOnGuarded(root, guarded, ended.output) + notes;
  return { ...ended, output, sandbox, network };
}
