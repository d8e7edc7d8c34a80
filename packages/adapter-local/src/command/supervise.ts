import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import type { Duplex, Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import type { OperationContext, ProcessInvocation, ProcessResult } from '@tollgate/ports';
import { within } from '@tollgate/ports/internal';
import { failure } from '../failures.ts';
import { backstopOf, noteOnBound, watchBounds } from './bounds.ts';
import type { Bounds } from './bounds.ts';
import { HeadAndTail } from './head-and-tail.ts';
import { openPipe } from './pipe.ts';

/** How to start a program: the words that go before it, if any, and its whole environment. */
export interface Launcher {
  readonly prefix: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  /** Only a sandbox has them. */
  readonly bounds?: Bounds;
}

/** Where bubblewrap reports the id of the sandbox's first process. */
export const INFO_FD = 4;
const CONTROL_FD = 3;

/**
 * Says that it is ready, and starts the program only when told to. So a sandbox that could not be
 * made is told from a program that failed, and nothing runs before we know how to kill it.
 */
const STARTER = 'echo >&3 && read -r go <&3 || exit; exec 2>&1 3>&- 4>&-; (exec "$@"); exit $?';

const DEATH_WAIT_MS = 2000;
const DRAIN_WAIT_MS = 500;

function kill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

/** Once the starter is ready: the process, or process group, whose death ends everything. */
async function readyTarget(child: ChildProcess, isSandboxed: boolean): Promise<number> {
  const [info] = await Promise.all([
    isSandboxed ? json(child.stdio[INFO_FD] as Readable) : undefined,
    once(child.stdio[CONTROL_FD] as Duplex, 'data'),
  ]);
  return isSandboxed ? (info as { 'child-pid': number })['child-pid'] : -Number(child.pid);
}

/** Resolves with what to tell the model, once the sandbox must be killed for what it uses. */
function watch(bounds: Bounds, pid: number, over: AbortSignal): Promise<{ readonly note: string }> {
  try {
    return watchBounds(bounds, pid, over).then(
      (met) => ({ note: noteOnBound(bounds, met) }),
      () => ({ note: '\n[The command was killed, since what it used could not be measured.]' }),
    );
  } catch {
    throw failure('sandbox_failed');
  }
}

/** Runs a program until it ends or must be killed, and ends all that it started. */
export async function supervise(
  operation: OperationContext,
  { command, args, maxOutputBytes, timeoutMs = Infinity }: ProcessInvocation,
  cwd: string,
  { prefix, env, bounds }: Launcher,
): Promise<Omit<ProcessResult, 'sandbox' | 'network'>> {
  const isSandboxed = prefix.length > 0;
  const { reader, writerFd } = await openPipe().catch(() => {
    throw failure('command_not_started');
  });
  const kept = new HeadAndTail(maxOutputBytes);
  reader.setEncoding('utf8').on('data', (text: string) => kept.add(text));
  const drained = once(reader, 'close').catch(() => undefined);
  const over = new AbortController();
  let child: ChildProcess | undefined;
  try {
    let timeLeftMs: number;
    try {
      timeLeftMs = operation.remaining() - DEATH_WAIT_MS - DRAIN_WAIT_MS;
      const starter = (bounds ? backstopOf(bounds) : '') + STARTER;
      const words = [...prefix, '/bin/sh', '-c', starter, 'sh', command, ...args];
      child = spawn(prefix[0] ?? '/bin/sh', words.slice(1), {
        cwd,
        env,
        detached: true,
        // What bubblewrap says of a failure names host paths, so it is not kept.
        stdio: ['ignore', writerFd, 'ignore', 'pipe', 'pipe'],
      });
    } finally {
      closeSync(writerFd);
    }
    const control = (child.stdio[CONTROL_FD] as Duplex).on('error', () => undefined);
    const exited = once(child, 'exit').then(([code]) => ({ exitCode: code as number | null }));
    const allowedMs = Math.max(1, Math.min(timeoutMs, timeLeftMs));
    const ended = within(
      exited,
      { timeoutMs: allowedMs, signal: operation.signal },
      (cause) => cause,
    );

    const ready = readyTarget(child, isSandboxed);
    const target = await Promise.race([ready, ended]).catch(() => undefined);
    operation.remaining();
    if (typeof target === 'string') throw failure('command_not_started');
    if (typeof target !== 'number') {
      throw failure(isSandboxed ? 'sandbox_failed' : 'command_not_started');
    }
    const watched = bounds ? [watch(bounds, target, over.signal)] : [];
    control.write('\n');

    const ending = await Promise.race([ended, ...watched]);
    const wasStopped = typeof ending === 'string' || 'note' in ending;
    // A sandbox ends with its first process. A process group can outlive its leader.
    if (wasStopped || !isSandboxed) kill(target);
    if (!(await within(exited, { timeoutMs: DEATH_WAIT_MS }))) {
      throw failure('command_not_ended', 'unknown');
    }
    await within(drained, { timeoutMs: DRAIN_WAIT_MS });
    const result = kept.result();
    if (typeof ending === 'string') return { exitCode: null, killedBy: ending, ...result };
    if ('note' in ending) return { exitCode: null, ...result, output: result.output + ending.note };
    return { ...ending, ...result };
  } finally {
    over.abort();
    child?.kill('SIGKILL');
    for (const stream of [reader, ...(child?.stdio ?? [])]) stream?.destroy();
  }
}
