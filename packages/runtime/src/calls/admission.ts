import type { Admission, Lease, PreparedCall } from '@tollgate/toolset';
import type { Proposal } from '@tollgate/types';
import type { Execution } from '../runner/execution.ts';
import type { Call } from '../state/state.ts';
import { childOf } from './delegation.ts';
import { consentOfEditor } from './edit.ts';
import { environmentOf } from './environment.ts';
import { isInDoubt, openRequest, refuse } from './records.ts';
import { repeatedBy, retriedBy } from './repeats.ts';

/** Where the gate leaves a call: with a result, waiting for a person, or free to start. */
export type Passage =
  'finished' | 'parked' | { readonly proposal: Proposal; readonly lease: Lease };

const SUPERSEDED =
  'The user sent a correction before this call started. Read it, and decide again.';

function admit(execution: Execution, call: Call, prepared: PreparedCall): Promise<Admission> {
  const { run, gate } = execution;
  const { state, turn, writer } = run;
  const environment = environmentOf(execution, call);
  return gate.admit(prepared, {
    holder: writer.stamp.runId,
    caller: turn.terms.caller,
    roles: turn.terms.roles,
    speakers: turn.speakers.length > 0 ? turn.speakers : undefined,
    tainted: state.tainted,
    repeats: repeatedBy(run, call, prepared).length,
    sessionId: state.sessionId,
    callId: call.part.id,
    attempt: call.intent ? call.intent.attempt + 1 : 0,
    idempotencyKey: environment.idempotencyKey,
    environment,
    doubts: [...state.doubts.values()],
    consent: call.approval,
  });
}

type Refusal = Parameters<typeof refuse>[2];

/** Refuses a call that would be one too many, counting `starting` others that are not recorded yet. */
export function overBudget(
  { run, budget }: Execution,
  call: Call,
  proposal: Proposal | undefined,
  starting = 0,
): Refusal | undefined {
  if (call.intent || run.turn.spent.toolCalls + starting < (budget.maxToolCalls ?? Infinity))
    return undefined;
  const message = 'This turn has no tool calls left.';
  return { reason: 'capability_denied', message, proposal, overBudget: true };
}

/** What stands between a call and the gate's word, in the order in which rejections are checked. */
function objection(execution: Execution, call: Call, admission: Admission): Refusal | undefined {
  const { run } = execution;
  const exhausted = overBudget(execution, call, admission.proposal);
  if (exhausted) return exhausted;
  if (admission.kind === 'reject') return admission;
  const { proposal } = admission;
  const child = childOf(execution, call, proposal);
  if (child && run.turn.terms.orchestration?.agents?.includes(child.agent) === false) {
    return {
      reason: 'capability_denied',
      message: `This request may not delegate to ${child.agent}.`,
      proposal,
    };
  }
  const { denial } = call;
  if (denial) {
    const message = `${denial.by.id} denied this call${denial.reason ? `: ${denial.reason}` : '.'}`;
    return { reason: 'approval_denied', message, proposal: denial.proposal };
  }
  const isFreeRead = admission.kind === 'start' && proposal.facts.effect === 'read';
  return run.isSteered && !isFreeRead
    ? { reason: 'superseded', message: SUPERSEDED, proposal }
    : undefined;
}

/** Takes a prepared call through the rest of the gate, and records all but a start. */
export async function pass(
  execution: Execution,
  call: Call,
  prepared: PreparedCall,
  edit: Call['edit'],
): Promise<Passage> {
  const { run } = execution;
  if (run.stopReason || isInDoubt(call)) return 'parked';
  const admission = await admit(execution, call, prepared);
  // An answer can arrive while the policy is asked. An edit then needs preparing anew.
  if (call.edit !== edit || run.signal.aborted) return 'parked';

  const refused = objection(execution, call, admission);
  if (refused) {
    refuse(run, call, refused);
    return 'finished';
  }
  if (call.request?.request.kind === 'question') return 'parked';
  if (admission.kind === 'start') return admission;
  if (admission.kind !== 'ask') return 'parked';

  const { proposal, lapsed } = admission;
  const shown = call.deniable.find(({ requestId }) => requestId === call.approval?.requestId);
  if (lapsed !== undefined && shown) {
    // A denial or an edit that is on its way must still find its request, approved or not.
    const { requestId } = shown;
    const guards = run.guards();
    const voiding = { type: 'request_voided', requestId, reason: lapsed } as const;
    if (!(await run.writer.commitUnless(voiding, guards))) await run.catchUpPast(guards);
    return pass(execution, call, prepared, edit);
  }
  const editedBy = consentOfEditor(call, prepared, proposal);
  openRequest(run, call, { kind: 'approval', proposal, editedBy });
  return editedBy ? pass(execution, call, prepared, edit) : 'parked';
}

/** For a call that is held up by another: asks now, so that a step's approvals come together. */
export async function askAhead(
  execution: Execution,
  call: Call,
  prepared: PreparedCall,
): Promise<void> {
  const { run } = execution;
  const isUntouched = (): boolean =>
    !call.intent &&
    !call.approval &&
    !call.denial &&
    !call.edit &&
    !run.isSteered &&
    !run.stopReason;
  if (!isUntouched() || retriedBy(run, call, prepared)) return;
  const admission = await admit(execution, call, prepared);
  if (admission.kind !== 'ask' || !isUntouched() || objection(execution, call, admission)) return;
  openRequest(run, call, { kind: 'approval', proposal: admission.proposal });
}
