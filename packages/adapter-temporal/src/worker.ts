import { extname, join } from 'node:path';
import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import type { Advancer } from '@tollgate/ports';
import { activitiesOf, HEARTBEAT_MS } from './activities.ts';
import { targetOf } from './connection.ts';
import type { Settings } from './options.ts';
import type { Starter } from './starter.ts';

/** A second late, so that a worker whose clock is a little behind is in the same minute. */
const EACH_MINUTE = { every: '1m', offset: '1s' } as const;

/** Left to itself, the SDK logs each start and stop, and takes over the process's signals. */
function installRuntime(): void {
  try {
    Runtime.install({ logger: new DefaultLogger('WARN'), shutdownSignals: [] });
  } catch {
    // A process has one. The application, or an earlier engine, has installed it.
  }
}

/** Starts a worker, and gives the way to stop it, which waits for its activities. */
export async function startWorker(
  advancer: Advancer,
  starter: Starter,
  settings: Settings,
): Promise<() => Promise<void>> {
  const { namespace, taskQueue, maxConcurrentRuns, sweepIntervalMs, onError } = settings;
  await starter.schedule('sweep', { every: sweepIntervalMs });
  if (advancer.tick) await starter.schedule('tick', EACH_MINUTE);

  installRuntime();
  const closing = new AbortController();
  const connection = await NativeConnection.connect(targetOf(settings));
  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue,
    workflowsPath: join(import.meta.dirname, `workflows${extname(import.meta.filename)}`),
    activities: activitiesOf(advancer, starter, settings, closing.signal),
    maxConcurrentActivityTaskExecutions: maxConcurrentRuns,
    maxHeartbeatThrottleInterval: HEARTBEAT_MS,
    // A cached workflow waits this long for its worker, which may be dead, before another gets it.
    stickyQueueScheduleToStartTimeout: '1s',
  }).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
  const running = worker.run().catch((error: unknown) => {
    onError(error);
    // A worker that has failed takes no more work, and must not pass for a healthy one.
    if (!closing.signal.aborted) throw error;
  });

  return async () => {
    closing.abort();
    if (worker.getState() === 'RUNNING') worker.shutdown();
    await running.finally(() => connection.close());
  };
}
