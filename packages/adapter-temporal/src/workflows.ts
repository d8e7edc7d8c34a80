// This module runs in Temporal's sandbox, and is replayed against histories that earlier versions
// wrote. Change the order of its commands only under `patched`.
import {
  condition,
  continueAsNew,
  proxyActivities,
  setHandler,
  defineSignal,
  workflowInfo,
} from '@temporalio/workflow';

/** What a worker does for the workflows. Nothing but a session's id passes either way. */
export interface Activities {
  /** Fails until the session has been run to its next wait. */
  readonly advance: (sessionId: string) => Promise<void>;
  readonly sweep: () => Promise<void>;
  readonly tick: () => Promise<void>;
}

const MAX_HISTORY_EVENTS = 200;

/** A silent worker is replaced as soon as its claims have expired. */
const HEARTBEAT = { heartbeatTimeout: '4s', startToCloseTimeout: '24h' } as const;

const { advance } = proxyActivities<Activities>({
  ...HEARTBEAT,
  retry: { initialInterval: '500ms', maximumInterval: '1s' },
});

/** Their schedules start them again soon enough. */
const periodic = proxyActivities<Activities>({ ...HEARTBEAT, retry: { maximumAttempts: 3 } });

/** Advances a session until no wake is left, and then ends: a session that waits has no workflow. */
export async function session(sessionId: string): Promise<void> {
  let wakes = 0;
  setHandler(defineSignal('wake'), () => {
    wakes++;
  });
  const isLong = (): boolean => workflowInfo().historyLength > MAX_HISTORY_EVENTS;

  for (let served = -1; served < wakes;) {
    served = wakes;
    // Signals lengthen the history even during one run. That run then goes on without a workflow,
    // and the next one's activity waits for its claim.
    await Promise.race([advance(sessionId), condition(isLong)]);
    if (isLong()) await continueAsNew<typeof session>(sessionId);
  }
}

/** Starts the workflows of the sessions that are due. */
export async function sweep(): Promise<void> {
  await periodic.sweep();
}

/** Starts what the clock has made due. */
export async function tick(): Promise<void> {
  await periodic.tick();
}
