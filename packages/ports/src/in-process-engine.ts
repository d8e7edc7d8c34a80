import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import type { Advancer, Engine } from './engine.ts';

/** Past this, a woken session is left to the sweep. */
const MAX_QUEUED_SESSIONS = 100_000;
/** A session that cannot even begin a run, such as one that fails to verify, is left alone so long. */
const REST_AFTER_ERROR_MS = 30_000;
const MINUTE_MS = 60_000;

/** How an in-process engine paces its work. */
interface InProcessEngineOptions {
  /** Defaults to 1,000. */
  readonly maxConcurrentRuns?: number;
  /** How often it looks for sessions that are due, and were not woken. Defaults to 2 seconds. */
  readonly sweepIntervalMs?: number;
  /** Hears of a session that could not be run, or a sweep that failed. Defaults to a warning. */
  readonly onError?: (error: unknown, sessionId?: string) => void;
}

const Options = z.strictObject({
  maxConcurrentRuns: z.int().positive().default(1000),
  sweepIntervalMs: z.int().positive().default(2000),
  onError: z.function().optional(),
});

const warn = (error: unknown): void => process.emitWarning(messageOf(error), 'TollgateWarning');

/** Runs sessions in this process. Several may share a journal: a claim keeps each session to one. */
export function inProcessEngine(options: InProcessEngineOptions = {}): Engine {
  const pace = parseOption(Options, options, 'options_invalid', []);
  const queued = new Set<string>();
  const running = new Map<string, Promise<void>>();
  const wokenWhileRunning = new Set<string>();
  const restingUntil = new Map<string, number>();
  const closing = new AbortController();
  let advancer: Advancer | undefined;
  let sweeping: Promise<void> | undefined;

  /** The application's callback must not end the sweep, or keep a session's place for good. */
  function onError(error: unknown, sessionId?: string): void {
    try {
      (options.onError ?? warn)(error, sessionId);
    } catch {
      warn(error);
    }
  }

  async function run(worker: Advancer, sessionId: string): Promise<void> {
    await worker.advance(sessionId).catch((error: unknown) => {
      restingUntil.set(sessionId, performance.now() + REST_AFTER_ERROR_MS);
      onError(error, sessionId);
    });
    running.delete(sessionId);
    if (wokenWhileRunning.delete(sessionId)) queued.add(sessionId);
    startQueued();
  }

  function startQueued(): void {
    for (const sessionId of queued) {
      if (!advancer || closing.signal.aborted || running.size >= pace.maxConcurrentRuns) return;
      queued.delete(sessionId);
      running.set(sessionId, run(advancer, sessionId));
    }
  }

  function enqueue(sessionId: string): void {
    if (running.has(sessionId)) wokenWhileRunning.add(sessionId);
    else if (queued.size < MAX_QUEUED_SESSIONS) queued.add(sessionId);
    startQueued();
  }

  async function sweep(worker: Advancer): Promise<void> {
    for (const [sessionId, until] of restingUntil) {
      if (until <= performance.now()) restingUntil.delete(sessionId);
    }
    for await (const sessionId of worker.due()) {
      if (closing.signal.aborted) return;
      if (!running.has(sessionId) && !restingUntil.has(sessionId)) enqueue(sessionId);
    }
  }

  async function sweepUntilClosed(worker: Advancer): Promise<void> {
    const { signal } = closing;
    let tickedMinute: number | undefined;
    while (!signal.aborted) {
      await sweep(worker).catch(onError);
      if (closing.signal.aborted) return;
      const minute = Math.floor(Date.now() / MINUTE_MS);
      if (minute !== tickedMinute) await worker.tick?.().catch(onError);
      tickedMinute = minute;
      await sleep(pace.sweepIntervalMs, undefined, { signal }).catch(() => undefined);
    }
  }

  return {
    wake: async (sessionId) => enqueue(sessionId),
    async work(worker) {
      advancer = worker;
      sweeping ??= sweepUntilClosed(worker);
      startQueued();
    },
    async close() {
      closing.abort();
      await Promise.all([sweeping, ...running.values()]);
    },
  };
}
