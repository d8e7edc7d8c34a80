// What a server or a worker does for its store, in the background.
import { setTimeout as sleep } from 'node:timers/promises';
import { within } from '@tollgate/ports/internal';
import type { Runtime } from '@tollgate/runtime';
import { isInForce } from '@tollgate/runtime/internal';
import { codeOf, messageOf } from '@tollgate/types/internal';
import type { Settings } from '../configuration/schema.ts';
import { deleteExpired } from '../retention.ts';
import type { ProjectStore } from '../retention.ts';
import type { Checkpoints } from './checkpoints.ts';

const INDEX_EVERY_MS = 3000;
const RETENTION_EVERY_MS = 3_600_000;
const DEFAULT_CHECKPOINT_SECONDS = 60;
/** A backlog of fewer sessions is gone before anyone could read about it. */
const LARGE_BACKLOG = 1000;
const MAX_CLOSING_MS = 5000;

type Warn = (message: string) => void;

/** Work that keeps no process alive, and whose failures stop nothing. */
export interface Upkeep {
  /** Stops it, and takes a last checkpoint if a few seconds are enough for that. */
  close(): Promise<void>;
}

/** Runs a job now, and again after each pause. A failure that goes on is reported once. */
async function repeat(
  { job, everyMs, failure }: { job: () => Promise<unknown>; everyMs: number; failure: string },
  signal: AbortSignal,
  warn: Warn,
): Promise<void> {
  let isFailing = false;
  while (!signal.aborted) {
    isFailing = await job().then(
      () => false,
      (error: unknown) => {
        if (!isFailing && !signal.aborted) warn(`${failure} ${messageOf(error)}`);
        return true;
      },
    );
    await sleep(everyMs, undefined, { signal, ref: false }).catch(() => undefined);
  }
}

/** Tells of a large backlog at each tenth. */
function updateIndex(runtime: Runtime, signal: AbortSignal, warn: Warn): Promise<void> {
  let toldTenths = -1;
  return runtime.updateIndex({
    onProgress(done, total) {
      signal.throwIfAborted();
      const tenths = Math.floor((10 * done) / total);
      if (total < LARGE_BACKLOG || tenths === toldTenths) return;
      toldTenths = tenths;
      warn(`Indexing the store: ${done} of ${total} sessions.`);
    },
  });
}

/** Gives a job that tells once of each hold and of its end, whoever has set or lifted it. */
function holdReporter(runtime: Runtime, warn: Warn): () => Promise<void> {
  let toldAt: number | undefined;
  return async () => {
    const hold = await runtime.latestHold();
    if (toldAt !== undefined && hold?.liftedAt !== undefined) {
      toldAt = undefined;
      warn(`The hold has been lifted by ${hold.liftedBy ?? 'an operator'}.`);
    }
    if (!isInForce(hold) || hold.at === toldAt) return;
    toldAt = hold.at;
    warn(
      `THE STORE IS ON HOLD, since ${new Date(hold.at).toISOString()}. Every action asks a person, and no automation runs, until an operator lifts the hold. The reason: ${hold.reason}`,
    );
  };
}

/** Resolves once the store has been held to its earlier checkpoints. Nothing may run before that. */
export async function startUpkeep(
  store: ProjectStore,
  checkpoints: Checkpoints,
  { retention, server }: Settings,
  warn: Warn,
): Promise<Upkeep> {
  const { runtime } = store;
  const reportHold = holdReporter(runtime, warn);
  await checkpoints
    .checkAtStart()
    .then(reportHold)
    .catch((error: unknown) => {
      // Sessions do not need the log, and the kept checkpoint stays until it can be checked.
      if (codeOf(error) !== 'log_invalid' && codeOf(error) !== 'journal_corrupt') throw error;
      warn(`The store cannot be checked against its earlier checkpoints. ${messageOf(error)}`);
    });

  const closing = new AbortController();
  const { signal } = closing;
  const { everySeconds = DEFAULT_CHECKPOINT_SECONDS } = server?.checkpoints ?? {};
  let pass: Promise<void> | undefined;
  // The other jobs would catch the index up too, and their share would be missing from the progress.
  const catchUp = (): Promise<void> =>
    (pass ??= updateIndex(runtime, signal, warn).finally(() => (pass = undefined)));
  const checkpoint = {
    job: () => catchUp().then(() => checkpoints.take()),
    everyMs: everySeconds * 1000,
    failure: 'No checkpoint could be kept.',
  };
  const jobs = [
    checkpoint,
    {
      job: catchUp,
      everyMs: INDEX_EVERY_MS,
      failure: 'The index could not be brought up to date.',
    },
    { job: reportHold, everyMs: INDEX_EVERY_MS, failure: 'The hold could not be read.' },
    {
      job: () => catchUp().then(() => deleteExpired(store, retention, signal)),
      everyMs: RETENTION_EVERY_MS,
      failure: 'Old records could not be deleted.',
    },
  ];
  const running = jobs.map((job) => repeat(job, signal, warn));

  async function finish(): Promise<void> {
    await Promise.all(running);
    await checkpoints.take();
    await reportHold();
  }
  return {
    async close() {
      if (signal.aborted) return;
      closing.abort();
      await within(finish(), { timeoutMs: MAX_CLOSING_MS }, () => {
        throw new Error('There was no time for the last one.');
      }).catch((error: unknown) => warn(`${checkpoint.failure} ${messageOf(error)}`));
    },
  };
}
