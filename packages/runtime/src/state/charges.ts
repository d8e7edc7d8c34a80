// What a session's events mean for the totals of its limits. The writer stores each change in the
// transaction of the event that causes it.
import type { Charge, ChargeChange, ChargeHolder } from '@tollgate/ports';
import { windowOf } from '@tollgate/toolset/internal';
import type { EventOf } from '@tollgate/types';
import { billionthsOf, DEFAULT_TENANT } from '@tollgate/types/internal';
import type { Deed, LimitReading } from '@tollgate/types/internal';
import type { Call, Charged } from './call.ts';
import type { SessionState } from './state.ts';

/** Reruns of a lost attempt hold the charge that it made. */
export const attemptIdOf = ({ callId, attempt }: Pick<Deed, 'callId' | 'attempt'>): string =>
  `${callId}.${attempt}`;

/** A limit that a call has been allowed to pass is charged all the same. */
export function chargeOf(
  reading: Omit<LimitReading, 'decision' | 'total'>,
  holder: ChargeHolder & Pick<Charge, 'tenant'>,
  at: number,
): Charge {
  const { rule, totalId, amount, max, over } = reading;
  const amounts = { amount: billionthsOf(amount), max: billionthsOf(max) };
  const window = { at: Math.floor(at), ...windowOf(reading, at) };
  const mayExceed = over !== undefined || amount === 0;
  return { kind: 'charge', rule, totalId, mayExceed, ...holder, ...amounts, ...window };
}

/** The charges that an intent makes. */
export function chargesOf({ proposal, holds, time }: EventOf<'call_started'>): Charge[] {
  const { verdict, facts } = proposal;
  const charged = verdict.limits?.filter(({ uncharged }) => !uncharged) ?? [];
  return holds ? charged.map((reading) => chargeOf(reading, holds, facts.now ?? time)) : [];
}

/** Only proof gives a charge back. An action in doubt may still be running. */
export function standingOf(
  state: SessionState,
  call: Call,
  deed: Deed | undefined,
): Charged['standing'] {
  const { outcome } = call;
  const isDisproved = deed
    ? !state.deeds.latest(deed).stands
    : outcome?.status === 'failure' && outcome.proven;
  if (isDisproved) return 'disproved';
  return outcome?.status === 'unknown' && deed === call.deeds.at(-1) ? 'running' : 'ended';
}

/** Notes the intent of a call that counts toward a limit. */
export function addCharged(call: Call, intent: EventOf<'call_started'>): void {
  if (!intent.holds) return;
  const deed = call.deeds.at(-1);
  const earlier = call.charged.filter((one) => one.deed !== deed);
  call.charged = [...earlier, { intent, deed, standing: 'running' }];
}

/**
 * The attempts under one key share a charge, though time or an edit may lie between them. This makes
 * it that of the last which is not disproved, whether or not there is still room for it.
 */
function chargeAgain(calls: Iterable<Call>, { idempotencyKey }: ChargeHolder): Charge[] {
  const last = [...calls]
    .flatMap(({ charged }) => charged)
    .findLast(
      ({ intent, standing }) =>
        standing !== 'disproved' && intent.holds?.idempotencyKey === idempotencyKey,
    );
  const lasting = last ? chargesOf(last.intent).filter(({ whileRunning }) => !whileRunning) : [];
  return lasting.map((charge) => ({ ...charge, mayExceed: true }));
}

const countsWhileRunning = ({ proposal }: EventOf<'call_started'>): boolean =>
  proposal.verdict.limits?.some(({ within }) => within === 'running') ?? false;

/** Brings a call's charges into line with what is now known of it. */
export function reviseCharges(state: SessionState, call: Call): void {
  for (const charged of call.charged) {
    const { intent, deed, standing: before } = charged;
    const kind = (charged.standing = standingOf(state, call, deed));
    if (kind === before || kind === 'running' || !intent.holds) continue;
    if (kind === 'disproved') state.chargeChanges.push(...chargeAgain([call], intent.holds));
    // It has happened after all, so it holds the charge too.
    for (const charge of before === 'disproved'
      ? chargeAgain(state.calls.values(), intent.holds)
      : [])
      state.chargeChanges.push({ ...charge, ...intent.holds });
    if (kind === 'disproved' || countsWhileRunning(intent))
      state.chargeChanges.push({ kind, ...intent.holds });
  }
}

/** Ends the charges that count only while a session's calls run. */
export const endsOfRunning = ({ calls }: SessionState): ChargeChange[] =>
  [...calls.values()]
    .flatMap(({ charged }) => charged)
    .filter(({ intent, standing }) => standing === 'running' && countsWhileRunning(intent))
    .flatMap(({ intent: { holds } }) => (holds ? { kind: 'ended', ...holds } : []));

/** The same for a deed that a retry has found out about, which may be another session's. */
export function reviseDeed(state: SessionState, deed: Deed): void {
  state.deeds.put(deed);
  const call = state.calls.get(deed.callId);
  if (call) return reviseCharges(state, call);
  const holder = { idempotencyKey: deed.idempotencyKey, attemptId: attemptIdOf(deed) };
  state.chargeChanges.push({ kind: deed.stands ? 'ended' : 'disproved', ...holder });
}

/** A correction takes the place of all that a total had. */
export function foldCorrection(state: SessionState, event: EventOf<'total_corrected'>): void {
  const { id, reading, origin, time } = event;
  const holder = { tenant: origin.tenant ?? DEFAULT_TENANT, idempotencyKey: id, attemptId: id };
  state.origin = origin;
  state.corrected = reading;
  state.chargeChanges.push({ kind: 'cleared', totalId: reading.totalId });
  if (reading.amount > 0)
    state.chargeChanges.push({ ...chargeOf(reading, holder, time), mayExceed: true });
}
