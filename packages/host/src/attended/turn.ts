import type { RunRequest, RunResult, StreamEvent } from '@tollgate/runtime';
import { messageOf } from '@tollgate/types/internal';
import { askAll } from './attendance.ts';
import type { Attendance } from './attendance.ts';

/** What opens a turn. With no text, the open turn is resumed. */
export type Message = Pick<RunRequest, 'text' | 'attachments'>;

/** Reads one run's events to their end. */
type Watch = (events: AsyncIterable<StreamEvent>) => Promise<void>;

/**
 * One turn, with the runs that it takes. Steering and cancelling wait until it has begun: sent
 * earlier, a message would come before the one that it corrects, and a cancel could hit another
 * process's run of the session.
 */
export class AttendedTurn {
  /** Messages that are stored, and that the model has not been given. */
  readonly undelivered: string[] = [];
  isCancelled = false;

  readonly #attendance: Attendance;
  readonly #conversationId: string | undefined;
  readonly #abort = new AbortController();
  /** Names the turn that is in view, so that a cancel ends no other. */
  #invocationId?: string;
  #begin?: (hasBegun: boolean) => void;
  /** Resolves, in order, to whether the run began. */
  #sending = new Promise<boolean>((resolve) => (this.#begin = resolve));

  constructor(attendance: Attendance, conversationId?: string) {
    this.#attendance = attendance;
    this.#conversationId = conversationId;
  }

  /** Runs a message, or resumes, until the turn ends or needs someone who is not here. */
  async run(message: Message, watch: Watch): Promise<RunResult> {
    const { runtime, sessionId } = this.#attendance.host;
    let result = await this.#runOnce(message, watch);
    while (await this.#mayGoOn(result)) result = await this.#runOnce({}, watch);
    if (result.status !== 'waiting') return result;
    // With no run in progress, a cancel ends the turn by itself, and this only fetches that.
    if (this.isCancelled) return runtime.run({ sessionId, invocationId: this.#invocationId });
    return { ...result, waiting: await runtime.waiting(sessionId) };
  }

  steer(text: string): void {
    const { host, authority, onProblem } = this.#attendance;
    this.#send(async () => {
      this.undelivered.push(text.toWellFormed());
      try {
        await host.runtime.steer(host.sessionId, { text, by: authority.caller });
      } catch (error) {
        this.undelivered.pop();
        onProblem(`That message was not sent. ${messageOf(error)}`);
      }
    });
  }

  /** A cancel is recorded with its sender. If it cannot be stored, the run is aborted instead. */
  cancel(): void {
    if (this.isCancelled) return;
    this.isCancelled = true;
    this.#sendCancel();
  }

  async #runOnce(message: Message, watch: Watch): Promise<RunResult> {
    const { host, authority, attributes } = this.#attendance;
    const stream = host.runtime.stream({
      ...message,
      sessionId: host.sessionId,
      source: 'cli',
      conversationId: this.#conversationId,
      authority,
      attributes,
      abortSignal: this.#abort.signal,
    });
    try {
      await watch(this.#observed(stream));
      return await stream.result;
    } catch (error) {
      this.#abort.abort();
      throw error;
    } finally {
      this.#begin?.(false);
      await this.#sending;
    }
  }

  async *#observed(stream: AsyncIterable<StreamEvent>): AsyncGenerator<StreamEvent> {
    for await (const item of stream) {
      if (item.type === 'run_started') this.#started(item.invocationId);
      if (item.type === 'user_message' && item.steeringId) {
        const index = this.undelivered.indexOf(item.text);
        if (index !== -1) this.undelivered.splice(index, 1);
      }
      yield item;
    }
  }

  #started(invocationId: string | undefined): void {
    const before = this.#invocationId;
    this.#invocationId = invocationId;
    this.#attendance.host.remember();
    this.#begin?.(true);
    // The person's own message opened this turn, just as they cancelled the one before.
    if (this.isCancelled && before !== undefined && before !== invocationId) this.#sendCancel();
  }

  async #mayGoOn({ status }: RunResult): Promise<boolean> {
    if (this.isCancelled || status === 'failed') return false;
    // A message that missed the run opens the next turn.
    if (status === 'completed') return this.undelivered.length > 0;
    const { runtime, sessionId } = this.#attendance.host;
    const reply = await askAll(this.#attendance, () => runtime.waiting(sessionId));
    if (reply.kind === 'message') this.steer(reply.text);
    if (reply.kind === 'cancel') this.cancel();
    await this.#sending;
    return reply.kind === 'answered' || reply.kind === 'message';
  }

  #sendCancel(): void {
    const { host, authority } = this.#attendance;
    this.#send(() =>
      host.runtime
        .cancel(host.sessionId, { by: authority.caller, invocationId: this.#invocationId })
        .catch(() => this.#abort.abort()),
    );
  }

  #send(work: () => Promise<void>): void {
    this.#sending = this.#sending.then(async (hasBegun) => {
      if (hasBegun) await work();
      return hasBegun;
    });
  }
}
