import type { DecisionReceipt } from '@tollgate/runtime';
import { countEffects } from './attempts.ts';
import { actionOf } from './ledger.ts';
import type { Attempt, Ledger } from './ledger.ts';
import { excusesFor } from './limits.ts';

type Receipts = ReadonlyMap<string, DecisionReceipt>;

/** Whether the receipts show who, or what, took an effect for one that had not happened. */
function isExplained(receipts: Receipts, earlier: Attempt): boolean {
  const own = receipts.get(earlier.call.id);
  if (earlier.settledAs === 'not_happened' && own?.governance.settledBy) return true;
  if (!earlier.missedBy) return false;
  if (earlier.missedBy !== earlier.call) {
    const { inputs = [], retryOf } = receipts.get(earlier.missedBy.id) ?? {};
    // After an edit the call that looked is another action, with a key of its own, and retries nothing.
    const hadItsKey = earlier.missedBy.attempts.some(
      ({ handler }) => handler?.key === earlier.handler?.key,
    );
    return inputs.some((id) => id === earlier.missedIn) && (retryOf !== undefined || !hadItsKey);
  }
  const invocation = own?.invocations.find(({ leaseId }) => leaseId === earlier.intent.lease.id);
  return invocation?.success === false;
}

function checkReceipt(ledger: Ledger, receipts: Receipts, attempt: Attempt): void {
  const { call, intent, action, past, approvedRepeats } = attempt;
  const expect = (holds: boolean, fault: string): void =>
    ledger.expect(holds, 'receipts_tell', `The receipts of ${call.id} ${fault}.`);
  const receipt = receipts.get(call.id);
  const invocation = receipt?.invocations.find(({ leaseId }) => leaseId === intent.lease.id);
  if (!receipt || !invocation) return expect(false, 'leave out an effect');
  expect(actionOf(invocation.tool, invocation.args) === action, 'show another action');
  for (const earlier of past.excused.filter(({ hasHappened }) => hasHappened))
    expect(isExplained(receipts, earlier), `do not say why ${earlier.call.id} was repeated`);

  // The rest of a receipt is about the call's last decision.
  if (attempt !== call.attempts.at(-1) || attempt.isCleared) return;
  const reported = past.excused.filter(
    (earlier) => earlier.hasLateSuccess && earlier.call.session === call.session,
  );
  const times = countEffects([...past.counted, ...reported]);
  expect(receipt.repeats >= times, `count ${receipt.repeats} repeats of ${times}`);
  expect(approvedRepeats === 0 || receipt.governance.approvers.length > 0, 'name no approver');
}

/** Checks that the receipts show every effect, and account for each that was a repeat or passed a limit. */
export function checkReceipts(ledger: Ledger, all: readonly DecisionReceipt[]): void {
  const receipts: Receipts = new Map(all.map((receipt) => [receipt.id, receipt]));
  for (const { id } of ledger.directCalls)
    ledger.expect(receipts.has(id), 'receipts_tell', `${id} has no receipt.`);
  for (const attempt of ledger.attempts)
    if (attempt.hasHappened) checkReceipt(ledger, receipts, attempt);
  for (const earlier of ledger.draws.flatMap(excusesFor)) {
    const fault = `The receipts do not say why the charge of ${earlier.call.id} was given back.`;
    ledger.expect(isExplained(receipts, earlier), 'receipts_tell', fault);
  }
}
