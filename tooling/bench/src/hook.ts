// How long a client waits for `tollgate hook`, beside `tollgate --help`, and where that time goes.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { median } from './workload.ts';

const [SAMPLES = 15, EARLIER_CALLS = 300] = process.argv.slice(2).map(Number);
const ROOT = join(import.meta.dirname, '../../..');
const CLI = join(ROOT, 'apps/cli/dist/bin.js');
const HOOKS = pathToFileURL(join(ROOT, 'packages/host/dist/hooks/index.js')).href;
const HOOK = [CLI, 'hook', 'claude', '--wait', '0'];

const cwd = mkdtempSync(join(tmpdir(), 'tollgate-bench-'));
const env = { TOLLGATE_DATA_DIR: join(cwd, '.tollgate') };

function wallMs(args: readonly string[], input = ''): number {
  const startedAt = performance.now();
  const reply = execFileSync(process.execPath, args, { cwd, env, input, stdio: 'pipe' }).toString();
  if (input && reply !== '{}\n') throw new Error(`The hook answered ${reply}`);
  return performance.now() - startedAt;
}

const event = (name: string, session: string, index: number): string =>
  JSON.stringify({
    ...{ hook_event_name: name, session_id: session, cwd, tool_use_id: `use-${index}` },
    ...{ tool_name: 'Bash', tool_input: { command: `git status && echo ${index}` } },
    tool_response: { stdout: 'A line of output.\n'.repeat(50) },
  });

const importing = (url: string): string[] => [
  '--input-type=module',
  '-e',
  `await import('${url}')`,
];

/** Gives a session its past in this process, which is quicker than by starting as many. */
async function fill(session: string): Promise<void> {
  const hooks = (await import(HOOKS)) as {
    readEvent(client: string, text: string): unknown;
    answerHook(event: unknown, options: object): Promise<unknown>;
  };
  const options = { cwd, env, caller: 'bench', waitMs: 0 };
  for (let index = SAMPLES; index < SAMPLES + EARLIER_CALLS; index++) {
    for (const name of ['PreToolUse', 'PostToolUse'])
      await hooks.answerHook(hooks.readEvent('claude', event(name, session, index)), options);
  }
}

try {
  wallMs([CLI, 'init']);
  await fill('long');
  const rounds = Array.from({ length: SAMPLES }, (_, index) => ({
    'node -e 0': wallMs(['-e', '0']),
    'tollgate --help': wallMs([CLI, '--help']),
    "only loading the hook's modules": wallMs(importing(HOOKS)),
    'the hook before a command': wallMs(HOOK, event('PreToolUse', 'short', index)),
    'the hook after it': wallMs(HOOK, event('PostToolUse', 'short', index)),
    [`before one, after ${EARLIER_CALLS} calls`]: wallMs(HOOK, event('PreToolUse', 'long', index)),
  }));
  const medianOf = (name: string): number => median(rounds.map((round) => round[name] ?? NaN));
  for (const name of Object.keys(rounds[0] ?? {})) {
    const times = (medianOf(name) / medianOf('tollgate --help')).toFixed(1);
    console.log(`${name}: ${medianOf(name).toFixed(0)} ms, ${times} times --help`);
  }
  console.log('The target for a hook is 2 times or less.');
} finally {
  rmSync(cwd, { recursive: true, force: true });
}
