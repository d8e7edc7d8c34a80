import { randomUUID } from 'node:crypto';
import type { RunRequest } from '@tollgate/runtime';
import { samePerson, sha256 } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { Principal, SessionId } from '@tollgate/types';
import { stepsOf } from '../definition/checked.ts';
import type { Automation } from '../definition/checked.ts';
import { checkInputs, refuseSecrets } from '../definition/inputs.ts';
import { DAY_MS } from '../definition/times.ts';
import type { Entry, Terms } from '../ledger/state.ts';
import { messageTextOf, noteOf } from '../registry/records.ts';
import { latestOf, withRegistry } from '../registry/registry.ts';
import { idsUnder, runIdOf, runsOf, runsOfDay } from '../registry/session-ids.ts';
import { parseRequest, Starting } from '../setup/requests.ts';
import { requireEquipment } from '../setup/setup.ts';
import type { Setup } from '../setup/setup.ts';
import type { Grant } from '../setup/shapes.ts';
import { isOnHold, onHold } from './hold.ts';
import { runOfKey } from './keys.ts';
import { markerOf, removeUnlessNeeded } from './leftovers.ts';

/** Ends the id of a scheduled time that started nothing. */
export const SKIPPED = 'skipped';

/** Stores a run, for any process to execute. Call it while holding the automation's registry. */
export async function submit(
  setup: Setup,
  runId: SessionId,
  terms: Terms,
  { attachments = [], once }: Pick<RunRequest, 'attachments' | 'once'> = {},
): Promise<void> {
  const { records } = setup;
  const submitted: Entry = { kind: 'submitted', terms };
  const request = { sessionId: runId, invocationId: runId, text: messageTextOf(submitted) };
  const hasUploads = attachments.length > 0;
  if (hasUploads) await records.note(markerOf(runId), () => noteOf({ kind: 'upload' }));
  try {
    await records.submit({ ...request, source: 'automation', attachments, once });
  } finally {
    // If this fails, the marker is still there for a sweep.
    if (hasUploads) await removeUnlessNeeded(setup, runId).catch(() => undefined);
  }
}

/** Whether the UTC day of this time has had all its runs. */
export async function isDayFull(
  { journal }: Setup,
  { name, limits }: Automation,
  time: number,
): Promise<boolean> {
  const runIds = await idsUnder(journal, runsOfDay(name, time));
  return runIds.filter((runId) => !runId.endsWith(SKIPPED)).length >= limits.maxRunsPerDay;
}

/** A manual run is asked for by whoever starts it, so its grant must be someone else's. */
function refuseOwnRun(name: string, grant: Grant, by: Principal): void {
  if (!samePerson(grant.by, by) || grant.operations.every(({ effect }) => effect === 'read'))
    return;
  const message = `${by.id} granted ${name}, so someone else must start it, or grant it again.`;
  throw new TollgateError('approver_not_qualified', message);
}

/** Stores a run of the latest revision, and gives its id. */
export function start(setup: Setup, name: string, given: unknown): Promise<SessionId> {
  const request = parseRequest(Starting, given);
  refuseSecrets(setup.redactor, request.inputs, 'automation_input_invalid', ['inputs']);
  return withRegistry(setup, name, async (registry) => {
    const { revision, definition } = latestOf(registry, name);
    requireEquipment(setup, name, stepsOf(definition.body));
    const attachments = Object.entries(request.attachments).map(([input, attachment]) => ({
      ...attachment,
      name: input,
    }));
    const inputs = checkInputs(definition, request.inputs, Object.keys(request.attachments));
    const key = request.idempotencyKey;
    const suffix = sha256(key ?? randomUUID()).slice(0, 12);
    // From yesterday on with no end, since the run may be of a clock that is ahead of ours.
    const from = runsOfDay(name, setup.now() - DAY_MS);
    const recent = await idsUnder(setup.journal, runsOf(name), { from });
    const repeated = recent.find((runId) => runId.endsWith(suffix));
    const now = setup.now();
    if (!repeated) {
      if (await isOnHold(setup)) throw onHold();
      const grant = registry.grants.get(revision);
      if (!grant) {
        const message = `Revision ${revision} of ${name} has no grant. Have a person grant it.`;
        throw new TollgateError('automation_not_granted', message);
      }
      if (!request.selfApproval) refuseOwnRun(name, grant, request.by);
      if (await isDayFull(setup, definition, now)) {
        const message = `${name} has had its ${definition.limits.maxRunsPerDay} runs today (UTC). Wait, or raise limits.maxRunsPerDay.`;
        throw new TollgateError('automation_daily_limit_reached', message);
      }
    }
    const newId = runIdOf(name, now, suffix);
    const once = key !== undefined;
    const runId = repeated ?? (once ? await runOfKey(setup, name, key, newId) : newId);
    const trigger = { type: 'manual', by: request.by } as const;
    // A repeat is submitted too, which refuses it if its content differs or its run has just gone.
    await submit(setup, runId, { revision, definition, trigger, inputs }, { attachments, once });
    return runId;
  });
}
