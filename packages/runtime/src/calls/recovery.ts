import type { PreparedCall, Rejection } from '@tollgate/toolset';
import type { Execution } from '../runner/execution.ts';
import { acts } from '../state/actions.ts';
import { present } from '../state/state.ts';
import type { Call } from '../state/state.ts';
import { environmentOf, prepare } from './environment.ts';
import { finishUnknown, isInDoubt, openRequest, voidRequests } from './records.ts';

/** Only the very same action may be rerun or asked about. */
function isSameAction(call: Call, today: PreparedCall | Rejection): today is PreparedCall {
  return today.kind === 'prepared' && today.valid.argsHash === call.intent?.proposal.argsHash;
}

/** Asks the tool what became of the call, and records its answer if that settles the matter. */
async function reconcile(execution: Execution, call: Call, today: PreparedCall): Promise<boolean> {
  const { run, agent } = execution;
  const intent = present(call.intent, 'intent');
  // Before the question: "not happened" must have been said after the old holder's last chance.
  const wasFenced = await run.setup.fence.holds(intent, present(call.holder, 'holder'));
  const said = await agent.dispatcher.reconcile(today, environmentOf(execution, call));
  if (call.phase !== 'started') return true;
  const isDisproved = wasFenced && call.evidence?.status !== 'success';
  if (said.outcome === 'unknown' || (said.outcome === 'not_happened' && !isDisproved)) return false;

  const callId = call.part.id;
  voidRequests(run, call, 'the tool reconciled it');
  run.writer.record({ type: 'call_reconciled', callId, happened: said.outcome === 'happened' });
  if (said.outcome === 'happened') {
    run.writer.record({ type: 'call_finished', callId, outcome: said.result });
  }
  return true;
}

/**
 * Decides what to do with a call that has an intent and no outcome. Afterwards it has a result, is
 * ready for the gate again, or waits for a person. It is never run again on a guess.
 */
export async function recover(execution: Execution, call: Call): Promise<void> {
  const { rerunnable, child } = present(call.intent, 'intent');
  if (child) return;
  const today = await prepare(execution, call);
  if (isSameAction(call, today)) {
    if (rerunnable && today.valid.entry.recovery === 'rerun' && !isInDoubt(call)) return;
    if (await reconcile(execution, call, today)) return;
  }
  if (call.phase !== 'started' || isInDoubt(call)) return;
  const reason =
    'The run was interrupted after the call started, and before its outcome was stored.';
  if (!acts(call)) return finishUnknown(execution.run, call, reason);
  voidRequests(execution.run, call, reason);
  openRequest(execution.run, call, { kind: 'unknown_outcome', reason });
}
