import { messageOf } from '@tollgate/types/internal';
import { timeUpTo } from '../definition/times.ts';
import { automationNames, latestOf, readRegistry } from '../registry/registry.ts';
import { sweepSteps } from '../run/leftovers.ts';
import { sweepUploads } from '../run/submission.ts';
import type { Setup } from '../setup/setup.ts';
import { fire, firingAt } from './fire.ts';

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
export async function tick(setup: Setup): Promise<void> {
  for await (const name of automationNames(setup)) {
    await fireLatest(setup, name).catch((error: unknown) =>
      setup.warn(`The schedule of ${name} could not fire. ${messageOf(error)}`),
    );
  }
  await sweep(setup);
}
