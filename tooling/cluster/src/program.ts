import { spawn } from 'node:child_process';
import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { createRequire } from 'node:module';
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_WAIT_MS = 300_000;
const POLL_MS = 50;

/** Waits until a check gives something other than false or nothing, and gives that. */
export async function until<Value>(
  what: string,
  check: () => Value | false | undefined | Promise<Value | false | undefined>,
): Promise<Value> {
  const deadline = performance.now() + MAX_WAIT_MS;
  while (performance.now() < deadline) {
    const value = await check();
    if (value !== false && value !== undefined) return value;
    await sleep(POLL_MS);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** A child process, with all that it has printed. */
export class Program {
  output = '';
  /** Its exit code, or null if a signal ended it or it never started. */
  readonly ended: Promise<number | null>;
  readonly #child: ChildProcess;
  #hasEnded = false;

  constructor(command: string, args: readonly string[], options: SpawnOptions = {}) {
    this.#child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
    for (const stream of [this.#child.stdout, this.#child.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => (this.output += text));
    this.#child.on('error', ({ message }) => (this.output += message));
    const kill = (): void => this.signal('SIGKILL');
    process.setMaxListeners(0).on('exit', kill);
    this.ended = new Promise((resolve) => {
      this.#child.on('close', (code) => {
        this.#hasEnded = true;
        process.off('exit', kill);
        resolve(code);
      });
    });
  }

  get pid(): number | undefined {
    return this.#child.pid;
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  /** Waits for a check to pass, and fails with the output if the process ends first. */
  async until<Value>(what: string, check: Parameters<typeof until<Value>>[1]): Promise<Value> {
    const waiting = until(what, async () => {
      const hadEnded = this.#hasEnded;
      const value = await check();
      if (value || !hadEnded) return value;
      throw new Error(`${this.#child.spawnfile} ended before ${what}.`);
    });
    return waiting.catch((cause: unknown) => {
      throw new Error(`The program printed:\n${this.output}`, { cause });
    });
  }

  /** Waits for some output, and gives the match. */
  says(pattern: RegExp): Promise<RegExpExecArray> {
    return this.until(`it said ${pattern.source}`, () => pattern.exec(this.output) ?? undefined);
  }

  stop(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    this.signal(signal);
    return this.ended;
  }
}

/** Runs a TypeScript program of this repository from its sources, in any folder. */
export function startNode(file: string, args: readonly string[], options?: SpawnOptions): Program {
  const loader = createRequire(import.meta.url).resolve('tsx');
  const flags = ['--import', loader, '--conditions=@tollgate/source'];
  return new Program(process.execPath, [...flags, file, ...args], options);
}
