import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@tollgate/types';
import { automationNames, latestOf, readRegistry } from '../registry/registry.ts';
import { RUNS, sessionsUnder } from '../registry/session-ids.ts';
import { sweepSteps } from '../run/leftovers.ts';
import { sweepUploads } from '../run/submission.ts';
import type { Setup } from '../setup.ts';
import { fire, firingAt } from './fire.ts';
import { timeUpTo } from './times.ts';

const MINUTE_MS = 60_000;

/** Has a run executed, here or elsewhere. It should not wait for the run to end. */
export type Wake = (runId: string) => unknown;

async function fireLatest(setup: Setup, name: string): Promise<void> {
  const registry = await readRegistry(setup, name);
  const { definition, at } = latestOf(registry, name);
  if (definition.trigger === 'manual' || registry.isRevoked) return;
  const time = timeUpTo(definition.trigger, setup.now());
  if (time === undefined || time < at || (await firingAt(setup, name, time))) return;
  await fire(setup, name, time);
}

export async function sweep(setup: Setup): Promise<void> {
  await sweepSteps(setup);
  await sweepUploads(setup);
}

/** It keeps nothing between two ticks, so a restart or a change of the clock is no special case. */
async function tick(setup: Setup, wake: Wake): Promise<void> {
  for await (const name of automationNames(setup)) {
    await fireLatest(setup, name).catch((error: unknown) =>
      setup.warn(`The schedule of ${name} could not fire. ${messageOf(error)}`),
    );
  }
  for await (const { sessionId, held } of sessionsUnder(setup.journal, RUNS, 'active'))
    if (!held) await wake(sessionId);
  await sweep(setup);
}

/** Ticks now, and then at the start of each minute, until the signal aborts. */
export async function keepSchedules(setup: Setup, wake: Wake, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const nextMinute = (Math.floor(setup.now() / MINUTE_MS) + 1) * MINUTE_MS;
    await tick(setup, wake).catch((error: unknown) =>
      setup.warn(`The schedules could not be read. ${messageOf(error)}`),
    );
    const waitMs = Math.min(Math.max(nextMinute - setup.now(), 0), MINUTE_MS);
    await sleep(waitMs, undefined, { signal }).catch(() => undefined);
  }
}
