import { retrying, within } from '@tollgate/ports/internal';
import { sha256 } from '@tollgate/toolset/internal';
import { postTo } from './receiver.ts';
import type { Message, Receiver } from './receiver.ts';

const PAUSES_BEFORE_RETRIES_MS = [500, 5000, 30_000];
const ATTEMPT_TIMEOUT_MS = 5000;
const NOT_TAKEN =
  'The webhook did not take the latest checkpoint, so its copy is behind. It will be sent again.';

/** Puts a copy of each checkpoint out of the database's reach. */
export interface CheckpointWebhook {
  /** Sends this one unless the receiver has it. It returns at once. */
  offer(checkpoint: string): void;
  /** Waits a few seconds for a last attempt. */
  close(): Promise<void>;
}

/**
 * A checkpoint stands for all before it, so every attempt sends the newest. It needs no outbox: each
 * start offers one. Nor may it rest on the store, whose losses it is there to show.
 */
export function checkpointWebhook(
  receiver: Receiver,
  warn: (message: string) => void,
): CheckpointWebhook {
  const post = postTo(receiver);
  const closing = new AbortController();
  const { signal } = closing;
  let newest: Message | undefined;
  let takenId: string | undefined;
  let sending: Promise<void> | undefined;
  let hasWarned = false;

  async function attempt(): Promise<void> {
    while (newest && newest.id !== takenId) {
      const { id } = newest;
      await post(newest, AbortSignal.timeout(ATTEMPT_TIMEOUT_MS));
      takenId = id;
      hasWarned = false;
    }
  }

  function pauseAfter(error: unknown, { retries }: { readonly retries: number }): number {
    const pauseMs = PAUSES_BEFORE_RETRIES_MS[retries];
    if (pauseMs === undefined || signal.aborted) throw error;
    return pauseMs;
  }

  function giveUp(): void {
    if (!hasWarned) warn(NOT_TAKEN);
    hasWarned = true;
  }

  return {
    offer(checkpoint) {
      // The same from every process, so that a receiver can tell a repeat.
      const id = `checkpoint_${sha256(checkpoint)}`;
      if (newest?.id !== id)
        newest = { id, type: 'checkpoint.signed', time: Date.now(), data: { checkpoint } };
      if (id === takenId) return;
      sending ??= retrying(attempt, pauseAfter, { signal, ref: false })
        .catch(giveUp)
        .finally(() => (sending = undefined));
    },
    async close() {
      closing.abort();
      await within(sending, { timeoutMs: ATTEMPT_TIMEOUT_MS });
    },
  };
}
