import type { CallEnvironment, MediaWriter, PreparedCall, Rejection } from '@tollgate/toolset';
import type { Execution } from '../runner/execution.ts';
import { keyOf, observationsOf } from '../state/actions.ts';
import type { Call } from '../state/state.ts';
import { callHistoryOf } from './call-history.ts';
import { wholeArguments } from './secret-arguments.ts';

const LOST = 'The secret arguments of this call are no longer stored. Make the call again.';

/** Takes a call, with an approver's arguments if it has them, through the gate's first checks. */
export async function prepare(
  { gate, run, hasRedactedInstructions }: Execution,
  call: Call,
): Promise<PreparedCall | Rejection> {
  const { part, proposal, retry, intent } = call;
  const { state, turn, setup } = run;
  const text = await wholeArguments(setup.store, state.sessionId, call);
  if (text === undefined)
    return { kind: 'reject', reason: 'schema_validation_failed', message: LOST };
  // An automation's step is handed the results of other sessions.
  const hasSeenMark =
    state.hasShownMark || hasRedactedInstructions || turn.terms.source === 'automation';
  return gate.prepare({
    name: part.name,
    arguments: text,
    malformed: part.malformed,
    earlier: proposal,
    retried: retry,
    hasSeenMark: hasSeenMark && !intent,
  });
}

export function environmentOf(
  { run, agent, sessions }: Execution,
  call: Call,
  media?: MediaWriter,
): CallEnvironment {
  const { state, writer, setup, signal } = run;
  const callId = call.part.id;
  return {
    sessionId: state.sessionId,
    callId,
    caller: run.turn.terms.caller,
    nodeId: agent.name,
    generation: call.intent?.attempt ?? 0,
    idempotencyKey: keyOf(state.sessionId, call),
    basis: call.intent?.proposal.basis,
    history: callHistoryOf(run),
    signal,
    now: setup.now,
    operation: (attemptSignal, deadline) => run.operation(attemptSignal, deadline),
    workspace: sessions.workspace,
    network: setup.network,
    media,
    answers: call.answers,
    observed: observationsOf(call),
    async observe(observation) {
      writer.record({ type: 'call_observed', callId, observation });
      await writer.flush();
    },
  };
}
