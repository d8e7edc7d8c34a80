import { randomUUID } from 'node:crypto';
import { sha256 } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { JsonObject, Principal, SessionId } from '@tollgate/types';
import type { Automation } from '../definition/checked.ts';
import { checkInputs } from '../definition/inputs.ts';
import { stepsOf } from '../definition/nodes.ts';
import { DAY_MS } from '../definition/times.ts';
import { latestOf, withRegistry } from '../registry/registry.ts';
import { refuseOwnRun } from '../registry/self-approval.ts';
import { runIdOf, runsOf, runsOfDay, sessionsUnder } from '../registry/session-ids.ts';
import { requireEquipment } from '../setup/setup.ts';
import type { Setup } from '../setup/setup.ts';
import { submit } from './submission.ts';

/** Ends the id of a scheduled time that started nothing. */
export const SKIPPED = 'skipped';

/** A manual run, as it is asked for. */
export interface Start {
  readonly by: Principal;
  readonly selfApproval: boolean;
  readonly inputs: JsonObject;
  readonly attachments: Readonly<Record<string, { bytes: Uint8Array; mimeType?: string }>>;
  readonly idempotencyKey?: string;
}

async function runsOn({ journal }: Setup, name: string, time: number): Promise<SessionId[]> {
  const runIds: SessionId[] = [];
  for await (const { sessionId } of sessionsUnder(journal, runsOfDay(name, time)))
    if (!sessionId.endsWith(SKIPPED)) runIds.push(sessionId);
  return runIds;
}

/** Whether the UTC day of this time has had all its runs. */
export async function isDayFull(
  setup: Setup,
  { name, limits }: Automation,
  time: number,
): Promise<boolean> {
  return (await runsOn(setup, name, time)).length >= limits.maxRunsPerDay;
}

/** It looks from yesterday on with no end, since the run may be of a clock that is ahead of ours. */
async function recentRun(
  setup: Setup,
  name: string,
  suffix: string,
): Promise<SessionId | undefined> {
  const from = runsOfDay(name, setup.now() - DAY_MS);
  for await (const { sessionId } of sessionsUnder(setup.journal, runsOf(name), { from }))
    if (sessionId.endsWith(suffix)) return sessionId;
  return undefined;
}

/** Stores a run of the latest revision, and gives its id. */
export function start(setup: Setup, name: string, request: Start): Promise<SessionId> {
  return withRegistry(setup, name, async (registry) => {
    const { revision, definition } = latestOf(registry, name);
    requireEquipment(setup, name, stepsOf(definition.body));
    const attachments = Object.entries(request.attachments).map(([input, attachment]) => ({
      ...attachment,
      name: input,
    }));
    const inputs = checkInputs(definition, request.inputs, Object.keys(request.attachments));
    const suffix = sha256(request.idempotencyKey ?? randomUUID()).slice(0, 12);
    const repeated = await recentRun(setup, name, suffix);
    const now = setup.now();
    const grant = registry.grants.get(revision);
    if (!repeated && !grant) {
      const message = `Revision ${revision} of ${name} has no grant. Have a person grant it.`;
      throw new TollgateError('automation_not_granted', message);
    }
    if (!repeated && grant && !request.selfApproval) refuseOwnRun(name, grant, request.by);
    if (!repeated && (await isDayFull(setup, definition, now))) {
      const message = `${name} has had its ${definition.limits.maxRunsPerDay} runs today (UTC). Wait, or raise limits.maxRunsPerDay.`;
      throw new TollgateError('automation_daily_limit_reached', message);
    }
    const runId = repeated ?? runIdOf(name, now, suffix);
    const trigger = { type: 'manual', by: request.by } as const;
    // A repeat is submitted too, which refuses it if its content differs.
    await submit(setup, runId, { revision, definition, trigger, inputs }, attachments);
    return runId;
  });
}
