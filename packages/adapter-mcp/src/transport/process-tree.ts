import { spawn } from 'node:child_process';
import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { within } from '@tollgate/ports/internal';
import pidtree from 'pidtree';
import type { Program } from '../settings/resolve.ts';

const GRACE_MS = 2000;

/** Process groups that must not outlive an application which exits without closing. */
const liveGroups = new Set<number>();

function signalAll(targets: Iterable<number>, signal: NodeJS.Signals): void {
  for (const target of targets) {
    try {
      process.kill(target, signal);
    } catch {
      // It has ended already.
    }
  }
}

const killLiveGroups = (): void => signalAll(liveGroups, 'SIGKILL');

/** A program in a process group of its own, since `npx` and the like pass no signal on. */
export class ProcessTree {
  readonly child: ChildProcessWithoutNullStreams;
  readonly #pipesClosed: Promise<unknown>;
  #ending: Promise<void> | undefined;

  constructor({ command, args, env, cwd }: Program) {
    this.child = spawn(command, args, { env, cwd, detached: true });
    this.#pipesClosed = new Promise((resolve) => this.child.once('close', resolve));
    if (this.child.pid === undefined) return;
    if (liveGroups.size === 0) process.on('exit', killLiveGroups);
    liveGroups.add(-this.child.pid);
  }

  /** Closes the program's input, then terminates, then kills, with a short wait after each. */
  end(): Promise<void> {
    return (this.#ending ??= this.#end());
  }

  async #end(): Promise<void> {
    const { pid, stdin, stdout, stderr } = this.child;
    if (pid === undefined) return;
    // Descendants that left the group can only be found while their parents live.
    const descendants = this.#isRunning() ? await pidtree(pid).catch(() => []) : [];
    stdin.end();
    if (this.#isRunning()) await this.#grace();
    for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
      signalAll([-pid, ...descendants], signal);
      await this.#grace();
    }
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
    liveGroups.delete(-pid);
    if (liveGroups.size === 0) process.off('exit', killLiveGroups);
  }

  #isRunning(): boolean {
    return this.child.exitCode === null && this.child.signalCode === null;
  }

  async #grace(): Promise<void> {
    await within(this.#pipesClosed, { timeoutMs: GRACE_MS });
  }
}
