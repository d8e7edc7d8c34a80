import type { Engine } from '@tollgate/ports';
import type { RunRequest, Runtime, Submission } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import type { Answer } from '@tollgate/types/internal';
import type { Logger } from 'pino';
import type { Caller } from '../access/caller.ts';
import { checkOwnOrNew } from '../access/tenancy.ts';
import type { Metrics } from '../http/metrics.ts';
import { ifMissing } from './execution.ts';
import type { RunLimit } from './run-limit.ts';

interface Parts {
  readonly runtime: Runtime;
  readonly engine: Engine;
  readonly limit: RunLimit;
  readonly metrics: Metrics;
  readonly log: Logger;
}

/** A request whose ids are known before it is stored, so that a repeat can be told. */
export type Invocation = Omit<RunRequest, 'authority' | 'source'> & {
  readonly sessionId: string;
  readonly invocationId: string;
};

/** Starts executions and has them go on. Work is stored first, and then the engine is told. */
export class Executions {
  /** While true, no new execution is taken. Answers and messages still are. */
  isDraining = false;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Stores a request under the caller's name. Call `wake` next. */
  async submit(caller: Caller, invocation: Invocation): Promise<Submission> {
    const { runtime, limit, metrics } = this.#parts;
    this.checkOpen();
    async function store(): Promise<Submission> {
      const { recorded } = await checkOwnOrNew(runtime, caller, invocation.sessionId);
      // A program can begin a session that is a tenant's by its name alone.
      const tenant = recorded ? recorded.tenant : caller.tenant;
      const authority = { caller: caller.id, roles: caller.roles, tenant };
      const stored = runtime.submit({ ...invocation, source: 'api', authority });
      if (recorded) return stored;
      // A colleague may take the name meanwhile, and then nothing of the session is told.
      return stored.finally(() => checkOwnOrNew(runtime, caller, invocation.sessionId));
    }

    let submission = await limit.admit(caller, store);
    // A repeat starts nothing, so it needs no room.
    if (
      !submission &&
      (await runtime.status(invocation.sessionId, invocation.invocationId).catch(ifMissing))
    ) {
      submission = await store();
    }
    if (!submission) {
      const message = `${limit.max} executions are running. Try again when one has ended.`;
      throw new TollgateError('too_many_runs', message);
    }
    metrics.submissions.inc();
    return submission;
  }

  checkOpen(): void {
    if (this.isDraining) throw new TollgateError('runtime_draining', 'The server is stopping.');
  }

  /** Call it once an answer is stored. */
  async answered(kind: Answer['kind'], rootId: string): Promise<void> {
    this.#parts.metrics.answers.inc({ kind });
    await this.wake(rootId);
  }

  /** It never fails: what was stored stands, and the engine's sweep will find it. */
  async wake(sessionId: string): Promise<void> {
    const { engine, log } = this.#parts;
    await engine.wake(sessionId).catch((error: unknown) => {
      log.warn({ sessionId }, `The engine could not be woken. ${messageOf(error)}`);
    });
  }
}
