import { setTimeout as sleep } from 'node:timers/promises';
import type { WaitingRequest } from '../inbox/waiting.ts';
import type { Setup } from './setup.ts';

const ON_WAITING_TIMEOUT_MS = 10_000;

/** Tells the application that a run or a call has left requests open. */
export async function notify(
  { onWaiting }: Setup,
  waiting: readonly WaitingRequest[],
): Promise<void> {
  if (!onWaiting || waiting.length === 0) return;
  const done = new AbortController();
  try {
    await Promise.race([onWaiting(waiting), sleep(ON_WAITING_TIMEOUT_MS, undefined, done)]);
  } catch {
    // What it threw may hold a webhook's address, so it is not repeated here.
    process.emitWarning(
      'The onWaiting callback failed. The requests are still open.',
      'TollgateWarning',
    );
  } finally {
    done.abort();
  }
}
