import type { Rejection } from '@tollgate/toolset';
import { capOutput } from '@tollgate/toolset/internal';
import type { Outcome } from '@tollgate/types';
import type { OpenedRequest } from '@tollgate/types/internal';
import type { Run } from '../runner/run.ts';
import { acts } from '../state/actions.ts';
import { requestIdFor } from '../state/request.ts';
import type { Call } from '../state/state.ts';

export function openRequest(
  { writer, state, setup }: Run,
  call: Call,
  request: OpenedRequest,
): void {
  const requestId = requestIdFor(state.sessionId, setup.newId());
  writer.record({ type: 'request_opened', requestId, callId: call.part.id, request });
}

/** Closes a call's request, and takes the force from an approval that it has not used. */
export function voidRequests({ writer }: Run, call: Call, reason: string): void {
  const { request, approval, intent } = call;
  const isUnused = approval && !call.denial && approval.requestId !== intent?.approvalId;
  const requestId = request?.requestId ?? (isUnused ? approval.requestId : undefined);
  if (requestId) writer.record({ type: 'request_voided', requestId, reason });
}

export const isInDoubt = ({ request }: Call): boolean =>
  request?.request.kind === 'unknown_outcome';

/** Gives a call the result that nobody knows what became of it. A person can still settle that. */
export function finishUnknown(run: Run, call: Call, reason: string): void {
  // A read changes nothing, so losing its result is only a failure.
  const outcome: Outcome = acts(call)
    ? { status: 'unknown', reason }
    : { status: 'failure', code: 'interrupted', error: reason };
  if (!isInDoubt(call)) {
    voidRequests(run, call, reason);
    if (acts(call)) openRequest(run, call, { kind: 'unknown_outcome', reason });
  }
  run.writer.record({ type: 'call_finished', callId: call.part.id, outcome });
}

/** Ends a call that will not start, or not again. One that has an intent never ends as a rejection. */
export function refuse(
  run: Run,
  call: Call,
  rejection: Omit<Rejection, 'kind'> & { readonly overBudget?: true },
): void {
  const { reason, proposal, overBudget } = rejection;
  const message = capOutput(rejection.message);
  const callId = call.part.id;
  if (call.phase === 'started')
    return finishUnknown(run, call, `It was interrupted, and then not run again (${reason}).`);
  voidRequests(run, call, reason);
  run.writer.record(
    call.intent
      ? {
          type: 'call_finished',
          callId,
          outcome: { status: 'failure', code: reason, error: message, proven: true },
        }
      : { type: 'call_rejected', callId, reason, message, proposal, overBudget },
  );
}
