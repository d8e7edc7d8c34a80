import type { Lease, PreparedCall } from '@tollgate/toolset';
import type { Proposal } from '@tollgate/types';
import type { EventBody } from '@tollgate/types/internal';
import type { Execution } from '../runner/execution.ts';
import { acts } from '../state/actions.ts';
import type { Call } from '../state/state.ts';
import { overBudget, pass } from './admission.ts';
import { attempt } from './attempt.ts';
import { attendChild, childOf } from './delegation.ts';
import { finishUnknown, refuse, voidRequests } from './records.ts';
import { repeatedBy, retriedBy, takeUpRetry } from './repeats.ts';

/** A model would retry with a new key, so a lost outcome is chased here, with the same one. */
const MAX_ATTEMPTS_IN_A_RUN = 3;

/** One call of a step, as it was when the step was scheduled. */
export interface Scheduled {
  readonly call: Call;
  readonly prepared: PreparedCall;
  readonly edit: Call['edit'];
  /** The step's calls whose first intents are on their way to the disk. */
  readonly starting: Set<Call>;
}

interface Grant {
  readonly proposal: Proposal;
  readonly lease: Lease;
}

function intentOf(
  execution: Execution,
  { call, prepared }: Scheduled,
  { proposal, lease }: Grant,
): EventBody {
  const { recovery, timeoutMs, untrusted } = prepared.valid.entry;
  return {
    type: 'call_started',
    callId: call.part.id,
    attempt: call.intent ? call.intent.attempt + 1 : 0,
    proposal,
    approvalId: lease.terms.grantedBy.kind === 'person' ? call.approval?.requestId : undefined,
    lease: lease.terms,
    rerunnable: recovery === 'rerun',
    timeoutMs,
    untrusted,
    child: childOf(execution, call, proposal),
  };
}

/** Refuses a call that the gate has passed, if there is no budget or no lease left for it. */
function refuseLate(
  execution: Execution,
  { call, starting }: Scheduled,
  { proposal, lease }: Grant,
): boolean {
  const { run } = execution;
  const inFlight = [...starting].filter(({ intent }) => !intent).length;
  const exhausted = overBudget(execution, call, proposal, inFlight);
  if (exhausted) {
    refuse(run, call, exhausted);
    return true;
  }
  if (!lease.hasExpired(run.setup.now())) return false;
  refuse(run, call, {
    reason: 'capability_lease_expired',
    message: 'Its lease ran out first. Try again.',
    proposal,
  });
  return true;
}

/** Records the intent. For all but an unasked read it is on disk, with no inbox unread, if this gives true. */
async function commitIntent(
  execution: Execution,
  scheduled: Scheduled,
  grant: Grant,
): Promise<boolean> {
  const { run } = execution;
  const { call, starting } = scheduled;
  const intent = intentOf(execution, scheduled, grant);
  if (grant.proposal.facts.effect === 'read' && !call.approval && call.deniable.length === 0) {
    run.writer.record(intent);
    return true;
  }
  const guards = run.guards();
  starting.add(call);
  const committed = await run.writer
    .commitUnless(intent, guards)
    .finally(() => starting.delete(call));
  if (!committed) await run.catchUpPast(guards);
  // Only now: a denial that was on its way must still have found its request open.
  else if (grant.lease.terms.grantedBy.kind === 'rule')
    voidRequests(run, call, 'it is no longer needed');
  return committed;
}

/** Gate, intent, act, outcome. False if the call is left waiting. */
export async function advanceCall(execution: Execution, scheduled: Scheduled): Promise<boolean> {
  const { run, sessions, capability } = execution;
  const { call, prepared, edit } = scheduled;
  const retried =
    !run.isSteered && !run.stopReason && !call.denial && retriedBy(run, call, prepared);
  if (retried) {
    const same = await takeUpRetry(execution, call, prepared, retried);
    if (!same) return false;
    if (same.kind === 'prepared') return advanceCall(execution, { ...scheduled, prepared: same });
    refuse(run, call, same);
  }
  for (let attempts = 0; call.phase !== 'done';) {
    const passage = await pass(execution, call, prepared, edit);
    if (typeof passage === 'string') return passage === 'finished';
    // The guards must be taken in the same tick as the last look at the inbox's effects.
    const { effect, repeats = 0 } = passage.proposal.facts;
    if (call.edit !== edit || call.denial || (run.isSteered && effect !== 'read')) continue;
    if (repeatedBy(run, call, prepared).length > repeats) continue;
    if (refuseLate(execution, scheduled, passage)) return true;
    const wasInDoubt = call.phase === 'started';
    if (!(await commitIntent(execution, scheduled, passage))) continue;

    const result = await attempt(execution, call, prepared, passage.lease, wasInDoubt);
    if (result === 'child') return attendChild(run, sessions.subagent, capability, call);
    if (typeof result === 'string') return result === 'finished';
    const isWorthRerun =
      acts(call) && call.intent?.rerunnable && ++attempts < MAX_ATTEMPTS_IN_A_RUN;
    if (!isWorthRerun || run.stopReason) finishUnknown(run, call, result.lost);
  }
  return true;
}
