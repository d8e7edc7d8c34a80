// Asks a tool what became of an attempt whose outcome was lost, and records what it says.
import type { CallEnvironment, Dispatcher, PreparedCall } from '@tollgate/toolset';
import type { Rejection } from '@tollgate/toolset/internal';
import type { SessionWriter } from '../journal/session-writer.ts';
import { isInDoubt, isStillRunning, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { checkAtOf, hasCome } from '../state/timers.ts';
import { voidRequests } from './records.ts';
import { environmentOf } from './scope.ts';
import type { CallScope } from './scope.ts';

export type Finding = Awaited<ReturnType<Dispatcher['reconcile']>>;

export const NO_FINDING: Finding = { outcome: 'unknown' };

/** Only the very same action may be rerun, or asked about. */
export const isSameAction = (
  { intent }: Call,
  today: PreparedCall | Rejection,
): today is PreparedCall =>
  today.kind === 'prepared' && today.valid.argsHash === intent?.proposal.argsHash;

/** Given an `observe` of its own, this needs no claim. */
export async function askTool(
  scope: CallScope,
  call: Call,
  today: PreparedCall | Rejection,
  own?: Pick<CallEnvironment, 'observe'>,
): Promise<Finding> {
  const { dispatcher, fence } = scope;
  if (!isSameAction(call, today)) return NO_FINDING;
  const environment = { ...environmentOf(scope, call), ...own };
  // Before the question: "not happened" must have been said after the old holder's last chance.
  const wasFenced = await fence.holds(
    present(call.intent, 'intent'),
    present(call.holder, 'holder'),
  );
  const finding = await dispatcher.reconcile(today, environment);
  return finding.outcome === 'not_happened' && !wasFenced ? NO_FINDING : finding;
}

/** False if the finding leaves the matter open. A handler's own report of success outweighs it. */
export function settleBy(writer: SessionWriter, call: Call, finding: Finding): boolean {
  const result = finding.outcome === 'happened' ? finding.result : undefined;
  const isDisproved = finding.outcome === 'not_happened' && call.evidence?.status !== 'success';
  if (!result && !isDisproved) return false;
  const reconciled = { type: 'call_reconciled', callId: call.id, happened: !isDisproved } as const;
  voidRequests(writer, call, 'the tool reconciled it');
  if (call.phase === 'done') {
    writer.record({ ...reconciled, result });
  } else {
    writer.record(reconciled);
    if (result) writer.record({ type: 'call_finished', callId: call.id, outcome: result });
  }
  return true;
}

/** Whoever keeps asking about a call in doubt adds to the journal only when that is due, or is news. */
export function noteCheck(writer: SessionWriter, call: Call, { outcome }: Finding): void {
  const isRunning = outcome === 'running';
  const isWorthIt = isRunning !== isStillRunning(call) || hasCome(checkAtOf(call), writer.now);
  if (isInDoubt(call) && isWorthIt)
    writer.record({ type: 'call_checked', callId: call.id, isRunning });
}
