import '@tollgate/types/internal/bundled-require';
import { setTimeout as sleep } from 'node:timers/promises';
import { ApplicationFailure, Context } from '@temporalio/activity';
import type { Advancer } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import { Backlog } from './backlog.ts';
import type { Round } from './backlog.ts';
import { engineFailure } from './connection.ts';
import type { Settings } from './options.ts';
import type { Starter } from './starter.ts';
import type { Activities } from './workflows.ts';

/** A quarter of the time after which Temporal gives a worker up. */
export const HEARTBEAT_MS = 1000;

/** A dead worker's claims can outlast its activities by so much. */
const SECOND_LOOK_MS = 1000;
/** Each of them goes on to further sessions, and the next sweep starts more. */
const MAX_STARTS_PER_SWEEP = 1000;

const codeOf = (error: unknown): string =>
  error instanceof TollgateError ? error.code : 'worker_failed';

/** A failure that Temporal retries. It keeps these, so they carry a code and never a message. */
function retry(code: string, nextRetryDelay?: number): ApplicationFailure {
  const failure = ApplicationFailure.create({
    type: code,
    message: code,
    category: 'BENIGN',
    nextRetryDelay,
  });
  failure.stack = '';
  return failure;
}

/**
 * The activities of a worker. They ignore Temporal's cancellation, which also comes after a missed
 * heartbeat: only the journal says who holds a session, and only a person cancels a run.
 */
export function activitiesOf(
  advancer: Advancer,
  starter: Starter,
  settings: Settings,
  closing: AbortSignal,
): Activities {
  const backlog = new Backlog(advancer, settings.onError, closing);

  async function beating<Value>(work: () => Promise<Value>): Promise<Value> {
    const context = Context.current();
    const timer = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    try {
      return await work();
    } catch (error) {
      settings.onError(error);
      throw retry(codeOf(error));
    } finally {
      clearInterval(timer);
    }
  }

  /** Most often a session is not at rest because another worker was first, which a second look shows. */
  async function workOff(): Promise<Round> {
    const first = await backlog.workOff();
    if (first.failed ?? (first.isAtRest && Context.current().info.attempt === 1)) return first;
    await sleep(SECOND_LOOK_MS, undefined, { signal: closing }).catch(() => undefined);
    return backlog.workOff();
  }

  return {
    async advance() {
      const { failed, isAtRest } = await beating(workOff);
      if (failed) throw retry(codeOf(failed.error), failed.restMs);
      if (!isAtRest) throw retry('session_not_at_rest');
    },
    sweep: () =>
      beating(async () => {
        let starts = 0;
        for await (const sessionId of advancer.due()) {
          if (closing.aborted || starts === MAX_STARTS_PER_SWEEP) return;
          if (!backlog.isFree(sessionId)) continue;
          starts++;
          await starter.run().catch((error: unknown) => {
            throw engineFailure(error, settings);
          });
        }
      }),
    tick: () => beating(async () => advancer.tick?.()),
  };
}
