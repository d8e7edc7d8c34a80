import type { Runtime, StreamEvent } from '@tollgate/runtime';
import { messageOf } from '@tollgate/types/internal';

/**
 * Steers and cancels one run. Both wait until it has begun: sent earlier, a message would come
 * before the one that it corrects, and a cancel could hit another process's run of the session.
 */
export class Controls {
  /** Messages that are stored, and that the model has not been given. */
  readonly undelivered: string[] = [];
  isCancelled = false;
  /** Names the turn that is in view, so that a cancel ends no other. */
  invocationId?: string;

  readonly #runtime: Runtime;
  readonly #sessionId: string;
  readonly #by: string;
  readonly #onProblem: (message: string) => void;
  readonly #abort = new AbortController();
  readonly signal: AbortSignal = this.#abort.signal;
  #begin?: (hasBegun: boolean) => void;
  /** Resolves, in order, to whether the run began. */
  #sending = new Promise<boolean>((resolve) => (this.#begin = resolve));

  constructor(
    runtime: Runtime,
    { sessionId, by }: { readonly sessionId: string; readonly by: string },
    onProblem: (message: string) => void,
  ) {
    this.#runtime = runtime;
    this.#sessionId = sessionId;
    this.#by = by;
    this.#onProblem = onProblem;
  }

  observe(item: StreamEvent): void {
    if (item.type === 'run_started') {
      const isNext = this.invocationId !== undefined && this.invocationId !== item.invocationId;
      this.invocationId = item.invocationId;
      this.#begin?.(true);
      // The user's own message opened this turn, just as they cancelled the one before.
      if (isNext && this.isCancelled) this.#sendCancel();
    }
    if (item.type !== 'user_message' || !item.steeringId) return;
    const index = this.undelivered.indexOf(item.text);
    if (index !== -1) this.undelivered.splice(index, 1);
  }

  steer(text: string): void {
    this.#send(async () => {
      this.undelivered.push(text.toWellFormed());
      await this.#runtime.steer(this.#sessionId, { text, by: this.#by }).catch((error: unknown) => {
        this.undelivered.pop();
        this.#onProblem(`That message was not sent. ${messageOf(error)}`);
      });
    });
  }

  /** A cancel is recorded with its sender. If it cannot be stored, the run is aborted instead. */
  cancel(): void {
    if (this.isCancelled) return;
    this.isCancelled = true;
    this.#sendCancel();
  }

  abort(): void {
    this.#abort.abort();
  }

  /** Call it once a run has ended. It resolves when all that was sent is stored. */
  async flush(): Promise<void> {
    this.#begin?.(false);
    await this.#sending;
  }

  #sendCancel(): void {
    this.#send(() =>
      this.#runtime
        .cancel(this.#sessionId, { by: this.#by, invocationId: this.invocationId })
        .catch(() => this.abort()),
    );
  }

  #send(work: () => Promise<void>): void {
    this.#sending = this.#sending.then(async (hasBegun) => {
      if (hasBegun) await work();
      return hasBegun;
    });
  }
}
