import { setTimeout as sleep } from 'node:timers/promises';
import type { Services } from './services.ts';
import { deleteExpired } from './store/expiry.ts';

const EVERY_MS = 3_600_000;

/** Applies `retention` now and then hourly, in the background. Gives the way to stop. */
export function startRetention({ settings, store, log, now }: Services): () => Promise<void> {
  const { retention } = settings;
  const closing = new AbortController();
  const { signal } = closing;
  async function repeat(): Promise<void> {
    while (retention && !signal.aborted) {
      await deleteExpired(store, retention, now(), signal).catch((err: unknown) => {
        if (!signal.aborted) log.error({ err }, 'Old records could not be deleted.');
      });
      await sleep(EVERY_MS, undefined, { signal, ref: false }).catch(() => undefined);
    }
  }
  const running = repeat();
  return () => {
    closing.abort();
    return running;
  };
}
