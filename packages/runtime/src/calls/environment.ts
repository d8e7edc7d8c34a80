import type { CallEnvironment, MediaWriter, PreparedCall, Rejection } from '@tollgate/toolset';
import type { Execution } from '../runner/execution.ts';
import { keyOf, observationsOf } from '../state/actions.ts';
import type { Call } from '../state/state.ts';
import { callHistoryOf } from './call-history.ts';

/** Takes a call, with an approver's arguments if it has them, through the gate's first checks. */
export function prepare(
  { gate }: Execution,
  { part, edit, proposal, retry }: Call,
): Promise<PreparedCall | Rejection> {
  return gate.prepare({
    name: part.name,
    arguments: edit?.arguments ?? part.arguments,
    malformed: part.malformed,
    earlier: proposal,
    retriedArgs: retry?.args,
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
