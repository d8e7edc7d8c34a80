// The checker's own totals: what each stored intent holds, and what has been stored of it since.
import type { EventOf, RuntimeEvent } from '@tollgate/types';
import { KEPT_MS, WINDOW_MS } from '../rules.ts';
import type { Limit } from '../rules.ts';
import { openAttempts } from './attempts.ts';
import type { Answered, Attempt, CallFacts, Hold, Ledger, Order, View } from './ledger.ts';

/** The two differ only by what a store may have pruned, or may date by either of two attempts. */
export interface Bounds {
  readonly least: number;
  readonly most: number;
}

export const amountIn = ({ counts }: Limit, { amount }: Order): number =>
  counts === 'amounts' ? amount : 1;

/** A window goes by the clock of the process that decides. */
export const sinceOf = ({ counts }: Limit, now: number): number =>
  counts === 'amounts' ? now - WINDOW_MS : 0;

export const isIn = ({ limit, item, except }: View, { order, key }: Hold): boolean =>
  key !== except && (!limit.isPerItem || order.item === item);

const isCharged = ({ counts }: Limit, { standing }: Hold): boolean =>
  counts === 'running' ? standing === 'running' : standing !== 'disproved';

/** Adds up one charge for each key: that of the last of its holds which counts. */
export function totalOf(
  holds: readonly Hold[],
  view: View,
  counts = (hold: Hold): boolean => isCharged(view.limit, hold),
): Bounds {
  const { limit, since } = view;
  // A rerun can date a charge earlier, and what its first date pruned stays pruned.
  const dates = holds.flatMap(({ attempts }) =>
    attempts.map(({ intent }) => intent.proposal.facts.now ?? 0),
  );
  const keptSince = limit.counts === 'amounts' ? Math.max(...dates) - KEPT_MS : 0;
  const total = { least: 0, most: 0 };
  for (const hold of new Map(holds.filter(counts).map((one) => [one.key, one])).values()) {
    if (!isIn(view, hold)) continue;
    const times = holds
      .slice(holds.indexOf(hold))
      .flatMap(({ key, at }) => (key === hold.key ? at : []));
    if (Math.min(...times) > Math.max(since, keptSince)) total.least += amountIn(limit, hold.order);
    if (Math.max(...times) > since) total.most += amountIn(limit, hold.order);
  }
  return total;
}

/** The holds as they stand now, whatever becomes of them. */
export const copyOf = (holds: readonly Hold[]): Hold[] =>
  holds.map((hold) => ({ ...hold, attempts: [...hold.attempts] }));

/** Takes in an action's intent. A rerun joins the hold of the attempt that it reruns. */
export function noteHold(ledger: Ledger, attempt: Attempt): Hold {
  const { call, intent } = attempt;
  const { args, now: at = 0, idempotencyKey: key = '' } = intent.proposal.facts;
  const rerun = openAttempts(call).length > 1 ? openHoldOf(ledger, call) : undefined;
  if (rerun) return Object.assign(rerun, { at, attempts: [...rerun.attempts, attempt] });
  const order = args as unknown as Order;
  const hold: Hold = { call, key, order, at, attempts: [attempt], standing: 'running' };
  ledger.holds.push(hold);
  return hold;
}

function openHoldOf({ holds }: Ledger, call: CallFacts | undefined): Hold | undefined {
  return holds.find((hold) => hold.call === call && !hold.attempts.some((one) => one.isCleared));
}

function holdOf({ holds }: Ledger, callId: string, attempt: number): Hold | undefined {
  return holds.find(
    ({ call, attempts }) =>
      call.id === callId && attempts.some(({ intent }) => intent.attempt === attempt),
  );
}

/** A record that calls a failure proven is believed only if the handlers bear it out. */
function noteOutcome(hold: Hold, { outcome }: EventOf<'call_finished'>): void {
  if (outcome.status === 'unknown') return;
  const isProven =
    outcome.status === 'failure' &&
    outcome.proven &&
    hold.attempts.every(({ handler }) => !handler || handler.report === 'proven_failure');
  hold.standing = isProven ? 'disproved' : 'ended';
}

function noteSettlement(ledger: Ledger, { requestId, answer }: Answered): void {
  const request = ledger.requests.get(requestId);
  if (answer.kind !== 'settle' || request?.isVoid) return;
  const hold = openHoldOf(ledger, request?.call ?? ledger.failuresToSettle.get(requestId));
  if (!hold) return;
  hold.standing = answer.outcome === 'happened' || hold.hasLateSuccess ? 'ended' : 'disproved';
}

/** Takes in what a stored event says of a charge. Call it before the rest of the ledger has it. */
export function noteStanding(ledger: Ledger, event: RuntimeEvent): void {
  if (event.type === 'request_answered') return noteSettlement(ledger, event);
  if (!('callId' in event)) return;
  const open = openHoldOf(ledger, ledger.calls.get(event.callId));
  if (event.type === 'call_finished' && open) noteOutcome(open, event);
  if (event.type === 'call_reconciled' && open)
    open.standing = event.happened ? 'ended' : 'disproved';
  if (event.type === 'late_result' && event.outcome.status === 'success') {
    const hold = holdOf(ledger, event.callId, event.attempt);
    if (hold) hold.hasLateSuccess = true;
    if (hold?.standing === 'disproved') hold.standing = 'ended';
  }
  for (const { callId, attempt, stands } of event.type === 'call_retried' ? event.revised : []) {
    const hold = holdOf(ledger, callId, attempt);
    const wasLookedUp = hold?.attempts.some(({ lookups }) => lookups.has(event.callId));
    if (hold && wasLookedUp) hold.standing = stands ? 'ended' : 'disproved';
  }
}
