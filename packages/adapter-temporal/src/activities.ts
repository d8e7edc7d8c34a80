import { ApplicationFailure, Context } from '@temporalio/activity';
import type { Advancer } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import { engineFailure } from './connection.ts';
import type { Settings } from './options.ts';
import type { Starter } from './starter.ts';
import type { Activities } from './workflows.ts';

/** A quarter of the time after which Temporal gives a worker up. */
export const HEARTBEAT_MS = 1000;

const MAX_REST_AFTER_ERROR_MS = 30_000;

/**
 * How long a session that could not begin a run is left alone. The next try may go to a worker that
 * has the tool that this one lacks, so the first few come soon.
 */
const restAfter = (attempt: number): number =>
  Math.min(500 * 2 ** attempt, MAX_REST_AFTER_ERROR_MS);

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
  async function beating<Value>(work: () => Promise<Value>, sessionId?: string): Promise<Value> {
    const context = Context.current();
    const timer = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    try {
      return await work();
    } catch (error) {
      settings.onError(error, sessionId);
      const code = error instanceof TollgateError ? error.code : 'worker_failed';
      throw retry(code, sessionId === undefined ? undefined : restAfter(context.info.attempt));
    } finally {
      clearInterval(timer);
    }
  }

  return {
    async advance(sessionId) {
      const isAtRest = await beating(() => advancer.advance(sessionId), sessionId);
      if (!isAtRest) throw retry('session_not_at_rest');
    },
    sweep: () =>
      beating(async () => {
        for await (const sessionId of advancer.due()) {
          if (closing.aborted) return;
          await starter.ensure(sessionId).catch((error: unknown) => {
            throw engineFailure(error, settings);
          });
        }
      }),
    tick: () => beating(async () => advancer.tick?.()),
  };
}
