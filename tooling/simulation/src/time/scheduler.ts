const START_TIME = Date.UTC(2030, 0, 1);

/** A process, as far as time is concerned. */
export interface Owner {
  /** None of its tasks runs again. */
  readonly isDead: boolean;
  /** Its tasks are held back until then. */
  readonly frozenUntil: number;
  /** Its monotonic clock counts from here. */
  readonly startedAt: number;
  /** How far its wall clock is ahead of the true time. */
  readonly clockErrorMs: number;
}

/** Something that will happen: a reply, a timer, or a person's next move. */
export interface Task {
  readonly dueAt: number;
  readonly owner: Owner | undefined;
  /** Only a task with no owner may return a promise, and nothing else happens until it settles. */
  readonly run: () => unknown;
}

/** Node runs this only once no promise has anything left to do. */
const promisesSettled = (): Promise<void> => new Promise((resolve) => process.nextTick(resolve));

const startOf = ({ dueAt, owner }: Task): number => Math.max(dueAt, owner?.frozenUntil ?? 0);

/** Simulated time. One task runs at a time, with all that it sets off, and nothing really waits. */
export class Scheduler {
  now = START_TIME;
  /** The process whose code is running. */
  current: Owner | undefined;
  readonly #tasks = new Set<Task>();

  schedule(owner: Owner | undefined, delayMs: number, run: Task['run']): Task {
    const task = { dueAt: this.now + delayMs, owner, run };
    this.#tasks.add(task);
    return task;
  }

  /** False if this is not one of its tasks. */
  cancel(task: unknown): boolean {
    return this.#tasks.delete(task as Task);
  }

  /** Never resolves for a process that dies first. */
  sleep(delayMs: number, owner?: Owner): Promise<void> {
    return new Promise((resolve) => this.schedule(owner, delayMs, resolve));
  }

  /** Runs the earliest task. False if there is none. */
  async step(): Promise<boolean> {
    let next: Task | undefined;
    for (const task of this.#tasks) {
      if (task.owner?.isDead) this.#tasks.delete(task);
      else if (!next || startOf(task) < startOf(next)) next = task;
    }
    if (!next) return false;
    this.#tasks.delete(next);
    this.now = Math.max(this.now, startOf(next));
    this.current = next.owner;
    await next.run();
    await promisesSettled();
    this.current = undefined;
    return true;
  }
}
