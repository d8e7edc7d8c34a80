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
import { bindRun } from '../run/keys.ts';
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

const notDue = (time: number, why: string): TollgateError =>
  new TollgateError('automation_not_due', `${new Date(time).toISOString()} ${why}.`);

function scheduleWith(time: number, { name, trigger }: Automation, now: number): Schedule {
  if (trigger === 'manual' || timeAfter(trigger, time - 1000) !== time)
    throw notDue(time, `is not on the schedule of ${name}`);
  if (time > now + MAX_EARLY_MS) throw notDue(time, 'has not come yet');
  return trigger;
}

async function reasonToSkip(
  setup: Setup,
  { grantedSince }: Registry,
  definition: Automation,
  time: number,
): Promise<SkipReason | undefined> {
  const now = setup.now();
  const next = timeAfter(scheduleWith(time, definition, now), time) ?? Infinity;
  const hold = await setup.records.latestHold();
  if (isInForce(hold)) throw onHold();
  // It may have fired, and the store have forgotten that.
  if (time <= (hold?.liftedAt ?? -Infinity)) return 'on_hold';
  if (now >= Math.min(next, time + DAY_MS)) return 'missed';
  if (grantedSince === undefined || grantedSince > time) return 'not_granted';
  const unfinished = await idsUnder(setup.journal, runsOf(definition.name), { status: 'active' });
  if (unfinished.length > 0) return 'overlap';
  return (await isDayFull(setup, definition, time)) ? 'daily_limit' : undefined;
}

/**
 * Decides a scheduled time once: the run's id follows from the time, and processes take turns. Gives
 * nothing if its run has been deleted.
 */
function decide(setup: Setup, name: string, scheduledAt: number): Promise<SessionId | undefined> {
  return withRegistry(setup, name, async (registry) => {
    const { revision, definition } = latestOf(registry, name);
    const fired = await firingAt(setup, name, scheduledAt);
    if (fired) return fired;

    const objection = await reasonToSkip(setup, registry, definition, scheduledAt);
    const trigger = { type: 'schedule', scheduledAt } as const;
    const terms = { revision, definition, trigger, inputs: checkInputs(definition, {}, []) };
    const newId = runIdOf(name, scheduledAt, objection ? SKIPPED : SCHEDULED);
    const runId = await bindRun(setup, { automation: name, scheduledAt }, newId);
    if (!runId) return undefined;
    // A process may have bound the time as skipped, and crashed before it could record why.
    const reason = objection ?? (runId === newId ? undefined : 'missed');
    const skipped = { kind: 'skipped', reason, terms };
    if (reason) await setup.records.note(runId, () => noteOf(skipped));
    else await submit(setup, runId, terms);
    return runId;
  });
}

/** Gives the run of a scheduled time, or the record that it was skipped. */
export async function fire(setup: Setup, name: string, scheduledAt: number): Promise<SessionId> {
  const runId = await decide(setup, name, scheduledAt);
  if (!runId) throw notDue(scheduledAt, `has had its run of ${name}, which has been deleted`);
  return runId;
}

async function fireLatest(setup: Setup, name: string): Promise<void> {
  const registry = await readRegistry(setup, name);
  const { definition, at } = latestOf(registry, name);
  if (definition.trigger === 'manual' || registry.isRevoked) return;
  const time = timeUpTo(definition.trigger, setup.now());
  if (time === undefined || time < at) return;
  if (!(await firingAt(setup, name, time))) await decide(setup, name, time);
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
