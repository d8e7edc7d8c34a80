import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import type { Automation, Schedule } from '../definition/checked.ts';
import { checkInputs } from '../definition/inputs.ts';
import { DAY_MS, timeAfter } from '../definition/times.ts';
import type { SkipReason } from '../ledger/state.ts';
import { noteOf } from '../registry/notes.ts';
import { latestOf, withRegistry } from '../registry/registry.ts';
import { runIdOf, runsOf, sessionsUnder } from '../registry/session-ids.ts';
import { isDayFull, SKIPPED } from '../run/start.ts';
import { submit } from '../run/submission.ts';
import type { Setup } from '../setup/setup.ts';

const SCHEDULED = 'scheduled';
/** Another machine's timer may be this far ahead of our clock. */
const MAX_EARLY_MS = 60_000;

/** The run that a scheduled time has started, or the record that it was skipped. */
export async function firingAt(
  { journal }: Setup,
  name: string,
  time: number,
): Promise<SessionId | undefined> {
  for await (const { sessionId } of sessionsUnder(journal, runIdOf(name, time, '')))
    if (sessionId.endsWith(SCHEDULED) || sessionId.endsWith(SKIPPED)) return sessionId;
  return undefined;
}

function scheduleWith(time: number, { name, trigger }: Automation, now: number): Schedule {
  const refuse = (why: string): TollgateError =>
    new TollgateError('automation_not_due', `${new Date(time).toISOString()} ${why}.`);
  if (trigger === 'manual' || timeAfter(trigger, time - 1000) !== time)
    throw refuse(`is not on the schedule of ${name}`);
  if (time > now + MAX_EARLY_MS) throw refuse('has not come yet');
  return trigger;
}

async function reasonToSkip(
  setup: Setup,
  definition: Automation,
  grantedSince: number | undefined,
  time: number,
): Promise<SkipReason | undefined> {
  const now = setup.now();
  const next = timeAfter(scheduleWith(time, definition, now), time) ?? Infinity;
  if (now >= Math.min(next, time + DAY_MS)) return 'missed';
  if (grantedSince === undefined || grantedSince > time) return 'not_granted';
  const unfinished = await sessionsUnder(setup.journal, runsOf(definition.name), {
    status: 'active',
  }).next();
  if (!unfinished.done) return 'overlap';
  return (await isDayFull(setup, definition, time)) ? 'daily_limit' : undefined;
}

/** Decides a scheduled time once: the run's id follows from the time, and processes take turns. */
export function fire(setup: Setup, name: string, scheduledAt: number): Promise<SessionId> {
  return withRegistry(setup, name, async (registry) => {
    const { revision, definition } = latestOf(registry, name);
    const fired = await firingAt(setup, name, scheduledAt);
    if (fired) return fired;

    const reason = await reasonToSkip(setup, definition, registry.grantedSince, scheduledAt);
    const trigger = { type: 'schedule', scheduledAt } as const;
    const terms = { revision, definition, trigger, inputs: checkInputs(definition, {}, []) };
    const runId = runIdOf(name, scheduledAt, reason ? SKIPPED : SCHEDULED);
    const skipped = { kind: 'skipped', reason, terms };
    if (reason) await setup.records.note(runId, () => noteOf(skipped));
    else await submit(setup, runId, terms);
    return runId;
  });
}
