import { isInForce } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import type { Automation } from '../definition/checked.ts';
import type { Schedule } from '../definition/definition.ts';
import { checkInputs } from '../definition/inputs.ts';
import { DAY_MS, timeAfter, timeUpTo } from '../definition/times.ts';
import type { SkipReason } from '../ledger/state.ts';
import { noteOf } from '../registry/records.ts';
import { automationNames, latestOf, readRegistry, withRegistry } from '../registry/registry.ts';
import type { Registry } from '../registry/registry.ts';
import { idsUnder, runIdOf, runsOf } from '../registry/session-ids.ts';
import { isOnHold, onHold } from '../run/hold.ts';
import { sweep } from '../run/leftovers.ts';
import { isDayFull, SKIPPED, submit } from '../run/start.ts';
import type { Setup } from '../setup/setup.ts';

const SCHEDULED = 'scheduled';
/** Another machine's timer may be this far ahead of our clock. */
const MAX_EARLY_MS = 60_000;

/** The run that a scheduled time has started, or the record that it was skipped. */
async function firingAt(setup: Setup, name: string, time: number): Promise<SessionId | undefined> {
  const runIds = await idsUnder(setup.journal, runIdOf(name, time, ''));
  return runIds.find((runId) => runId.endsWith(SCHEDULED) || runId.endsWith(SKIPPED));
}

function scheduleWith(
  time: number,
  { name, trigger }: Automation,
  { expiredUntil }: Registry,
  now: number,
): Schedule {
  const refuse = (why: string): TollgateError =>
    new TollgateError('automation_not_due', `${new Date(time).toISOString()} ${why}.`);
  if (trigger === 'manual' || timeAfter(trigger, time - 1000) !== time)
    throw refuse(`is not on the schedule of ${name}`);
  if (time > now + MAX_EARLY_MS) throw refuse('has not come yet');
  if (time < expiredUntil) throw refuse(`is older than the runs that are kept of ${name}`);
  return trigger;
}

async function reasonToSkip(
  setup: Setup,
  registry: Registry,
  definition: Automation,
  time: number,
): Promise<SkipReason | undefined> {
  const now = setup.now();
  const { grantedSince } = registry;
  const next = timeAfter(scheduleWith(time, definition, registry, now), time) ?? Infinity;
  const hold = await setup.records.latestHold();
  if (isInForce(hold)) throw onHold();
  // It may have fired, and the store have forgotten that.
  if (time <= (hold?.liftedAt ?? -Infinity)) return 'on_hold';
  if (now >= Math.min(next, time + DAY_MS)) return 'missed';
  if (grantedSince === undefined || grantedSince > time) return 'not_granted';
  const unfinished = await idsUnder(setup.journal, runsOf(definition.name), { status: 'active' });
  if (unfinished.length > 0) return 'overlap';
  return (await isDayFull(setup, registry, definition, time)) ? 'daily_limit' : undefined;
}

/** Decides a scheduled time once: the run's id follows from the time, and processes take turns. */
export function fire(setup: Setup, name: string, scheduledAt: number): Promise<SessionId> {
  return withRegistry(setup, name, async (registry) => {
    const { revision, definition } = latestOf(registry, name);
    const fired = await firingAt(setup, name, scheduledAt);
    if (fired) return fired;

    const reason = await reasonToSkip(setup, registry, definition, scheduledAt);
    const trigger = { type: 'schedule', scheduledAt } as const;
    const terms = { revision, definition, trigger, inputs: checkInputs(definition, {}, []) };
    const runId = runIdOf(name, scheduledAt, reason ? SKIPPED : SCHEDULED);
    const skipped = { kind: 'skipped', reason, terms };
    if (reason) await setup.records.note(runId, () => noteOf(skipped));
    else await submit(setup, runId, terms);
    return runId;
  });
}

async function fireLatest(setup: Setup, name: string): Promise<void> {
  const registry = await readRegistry(setup, name);
  const { definition, at } = latestOf(registry, name);
  if (definition.trigger === 'manual' || registry.isRevoked) return;
  const time = timeUpTo(definition.trigger, setup.now());
  if (time === undefined || time < Math.max(at, registry.expiredUntil)) return;
  if (!(await firingAt(setup, name, time))) await fire(setup, name, time);
}

/** It keeps nothing between two ticks, so a restart or a change of the clock is no special case. */
export async function tick(setup: Setup): Promise<void> {
  if (await isOnHold(setup)) return;
  for (const name of await automationNames(setup)) {
    await fireLatest(setup, name).catch((error: unknown) =>
      setup.warn(`The schedule of ${name} could not fire. ${messageOf(error)}`),
    );
  }
  await sweep(setup);
}
