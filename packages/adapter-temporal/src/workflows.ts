// This module runs in Temporal's sandbox, and is replayed against histories that earlier versions
// wrote. Change the order of its commands only under `patched`.
import { defineSignal, proxyActivities, setHandler } from '@temporalio/workflow';

/** What a worker does for the workflows. Nothing passes either way, but the code of a failure. */
export interface Activities {
  /** Runs sessions that are due to their next wait. It fails if one was kept from that. */
  readonly advance: () => Promise<void>;
  readonly sweep: () => Promise<void>;
  readonly tick: () => Promise<void>;
}

/** A silent worker is replaced as soon as its claims have expired. */
const HEARTBEAT = { heartbeatTimeout: '4s', startToCloseTimeout: '24h' } as const;

/** What is still due after these tries, the sweep finds. */
const { advance } = proxyActivities<Activities>({
  ...HEARTBEAT,
  retry: { initialInterval: '500ms', maximumInterval: '1s', maximumAttempts: 10 },
});

/** Their schedules start them again soon enough. */
const periodic = proxyActivities<Activities>({ ...HEARTBEAT, retry: { maximumAttempts: 3 } });

/** Has a worker run what is due, and then ends: a session that waits has no workflow. */
export async function run(): Promise<void> {
  await advance();
}

/** Nothing starts this. One that Temporal still holds from an earlier version is replayed, and ends. */
export async function session(): Promise<void> {
  let wakes = 0;
  setHandler(defineSignal('wake'), () => {
    wakes++;
  });
  for (let served = -1; served < wakes;) {
    served = wakes;
    await advance();
  }
}

/** Starts a workflow for each session that is due. */
export async function sweep(): Promise<void> {
  await periodic.sweep();
}

/** Starts what the clock has made due. */
export async function tick(): Promise<void> {
  await periodic.tick();
}
