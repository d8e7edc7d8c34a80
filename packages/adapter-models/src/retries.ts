import { setTimeout as sleep } from 'node:timers/promises';
import {
  type FailureKind,
  type ModelRequest,
  type ModelSession,
  type OperationContext,
  PortFailure,
} from '@tollgate/ports';
import type { Delta } from '@tollgate/types';
import { isAudio } from './portable/content.ts';

const FIRST_BACKOFF_MS = 500;
const MAX_BACKOFF_MS = 8_000;

/** The longest pause that a provider may ask for and still be retried. */
export const MAX_RETRY_AFTER_MS = 60_000;

/** The failures that are the provider's. A fallback would only hide the others. */
const OUTAGES = new Set<FailureKind>(['rate_limited', 'timeout', 'unavailable', 'protocol']);

/** A failed attempt that may say how long to wait before the next. */
export class AttemptFailure extends PortFailure {
  readonly retryAfterMs: number | undefined;

  constructor(details: ConstructorParameters<typeof PortFailure>[0] & { retryAfterMs?: number }) {
    super(details);
    this.retryAfterMs = details.retryAfterMs;
  }
}

interface RetryPolicy {
  readonly maxRetries: number;
  readonly fallback?: ModelSession;
}

/** Adds retries, and then a fallback, to a model that makes one attempt for each call. */
export function withRetries(
  model: ModelSession,
  { maxRetries, fallback }: RetryPolicy,
): Required<ModelSession> {
  return {
    name: model.name,
    acceptsAudio: model.acceptsAudio ?? false,

    async generate(operation, request, onDelta) {
      const attempt = { streamed: false };
      const forward = (delta: Delta): void => {
        attempt.streamed = true;
        onDelta(delta);
      };
      for (let retries = 0; ; retries += 1) {
        try {
          return await model.generate(operation, request, forward);
        } catch (error) {
          if (!isOutage(error)) throw error;
          const waitMs = waitBeforeRetryMs(error, retries);
          const retry = retries < maxRetries && waitMs < operation.remaining();
          const standIn = retry || !canTake(fallback, request) ? undefined : fallback;
          if (!retry && !standIn) throw error;

          if (attempt.streamed) onDelta({ type: 'response_reset' });
          attempt.streamed = false;
          if (standIn) return await standIn.generate(operation, request, onDelta);
          await pause(operation, waitMs);
        }
      }
    },

    async close() {
      await Promise.all([model.close?.(), fallback?.close?.()]);
    },
  };
}

function canTake(model: ModelSession | undefined, { messages }: ModelRequest): boolean {
  return model?.acceptsAudio === true || !messages.some(({ media }) => media?.some(isAudio));
}

function isOutage(error: unknown): error is PortFailure {
  // TIMEOUT is the operation's own deadline, which leaves no time for anything else.
  return error instanceof PortFailure && OUTAGES.has(error.kind) && error.code !== 'TIMEOUT';
}

/** Jitter keeps runs that failed together from coming back together. */
function waitBeforeRetryMs(failure: PortFailure, retries: number): number {
  if (!failure.retryable) return Infinity;
  const askedMs = failure instanceof AttemptFailure ? failure.retryAfterMs : undefined;
  if (askedMs !== undefined) return askedMs * (1 + Math.random() / 4);
  return Math.min(FIRST_BACKOFF_MS * 2 ** retries, MAX_BACKOFF_MS) * (1 - Math.random() / 2);
}

async function pause(operation: OperationContext, waitMs: number): Promise<void> {
  try {
    await sleep(waitMs, undefined, { signal: operation.signal });
  } finally {
    // Turns an abort into the operation's own failure.
    operation.remaining();
  }
}
