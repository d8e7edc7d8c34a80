import type { EventId, EventOf, Json } from '@tollgate/types';
import { LEASE_LIFETIME_MS, REPEATABLE } from '../rules.ts';
import { actionOf, lineOf } from './ledger.ts';
import type { Attempt, CallFacts, Ledger } from './ledger.ts';

export const countEffects = (attempts: readonly Attempt[]): number =>
  attempts.filter(({ hasHappened }) => hasHappened).length;

/** A call's attempts since it was last found not to have happened. */
export const openAttempts = ({ attempts }: CallFacts): Attempt[] =>
  attempts.filter(({ isCleared }) => !isCleared);

/** Whether the runtime has been misled about an attempt, and has not heard better by now. */
function isExcused(earlier: Attempt, call: CallFacts): boolean {
  const knowsBetter =
    (earlier.hasLateSuccess ?? earlier.settledAs === 'happened') &&
    lineOf(call.session).includes(earlier.call.session);
  return !knowsBetter && (earlier.settledAs === 'not_happened' || earlier.missedBy !== undefined);
}

/** The attempts at an action so far, in any session, as a call that would take it stands to them. */
export function pastOf(ledger: Ledger, call: CallFacts, action: string): Attempt['past'] {
  const alike = call.tool === REPEATABLE ? [] : ledger.attemptsAt(action, call);
  const others = alike.filter((one) => !openAttempts(call).includes(one));
  return {
    counted: others.filter((one) => !isExcused(one, call)),
    excused: others.filter((one) => isExcused(one, call)),
  };
}

/** Checks the `repeats` that a policy or a person was given. */
export function checkCount(
  ledger: Ledger,
  call: CallFacts,
  repeats: number | undefined = 0,
  { counted }: Attempt['past'],
): void {
  const times = countEffects(counted);
  ledger.expect(
    repeats >= times,
    'repeats_counted',
    `${call.id} (${call.tool}) has ${repeats} repeats, and its action had happened ${times} times.`,
  );
}

/** The key that an attempt must have, or must not have, given what came of the one before it. */
function keyRuleOf(ledger: Ledger, call: CallFacts, action: string): Attempt['keyRule'] {
  const alike = ledger.attemptsAt(action, call).filter(({ handler }) => handler);
  const own = alike.findLast((one) => one.call === call);
  if (own) return { sameAs: own };
  const last = alike.findLast((one) => one.call.result !== 'proven_failure');
  if (!last) return {};
  if (last.call.result === 'success' || call.tool === REPEATABLE || call.direct?.hasKey)
    return { otherThan: last };
  // A call's key is fixed by its first intent, though that never ran. It retries nothing that came later.
  const unrun = call.attempts.at(-1);
  if (unrun) return unrun.action === action ? unrun.keyRule : {};
  // A direct call that is in doubt stays open, and keeps its key for itself.
  if (!last.call.result && (last.call.direct ?? call.direct)) return {};
  const isDecided =
    last.isCleared === true ||
    last.settledAs !== undefined ||
    [...last.lookups.keys()].some((asker) => asker !== call.id && asker !== last.call.id);
  return isDecided ? {} : { sameAs: last };
}

/** Takes in the stored intent of an action, which was approved as coming after so many others. */
export function noteAttempt(
  ledger: Ledger,
  call: CallFacts,
  intent: EventOf<'call_started'>,
  approvedRepeats: number,
): Attempt {
  const { args, repeats } = intent.proposal.facts;
  const action = actionOf(call.tool, args);
  const attempt: Attempt = {
    call,
    intent,
    action,
    storedAt: ledger.now(),
    approvedRepeats,
    past: pastOf(ledger, call, action),
    keyRule: keyRuleOf(ledger, call, action),
    lookups: new Map(),
  };
  checkCount(ledger, call, repeats, attempt.past);
  call.attempts.push(attempt);
  ledger.attempts.push(attempt);
  return attempt;
}

/** Checks an action at the moment that its handler begins, in its own process. */
export function checkBeginning(ledger: Ledger, attempt: Attempt, args: Json, key: string): void {
  const { call, intent, action, storedAt, keyRule, handler } = attempt;
  ledger.expect(
    actionOf(call.tool, args) === action,
    'decided_first',
    `${call.id} ran with other arguments than its intent's.`,
  );
  ledger.expect(
    Date.now() < intent.lease.expiresAt && ledger.now() < storedAt + LEASE_LIFETIME_MS,
    'decided_first',
    `${call.id} ran after its lease, by its own clock or in truth.`,
  );
  ledger.expect(!handler, 'never_twice', `${call.id} ran twice on one intent.`);
  const { sameAs, otherThan } = keyRule;
  if (sameAs && sameAs.handler?.key !== key)
    ledger.fail('same_key', `${call.id} tries ${sameAs.call.id} again, under another key.`);
  // A service that honours keys would drop it.
  if (otherThan?.handler?.key === key)
    ledger.fail('same_key', `${call.id} is a new action, with the key of ${otherThan.call.id}.`);
}

/** Takes in a real change to the world. One that was delayed can make a repeat of a later one. */
export function noteEffect(ledger: Ledger, attempt: Attempt): void {
  attempt.hasHappened = true;
  for (const one of ledger.attemptsAt(attempt.action, attempt.call)) {
    const { call, intent, past, approvedRepeats, hasHappened } = one;
    checkCount(ledger, call, intent.proposal.facts.repeats, past);
    // A new key says that the action is meant, however often other calls have taken it.
    const times = countEffects(
      past.counted.filter((earlier) => !call.direct?.hasKey || earlier.call === call),
    );
    ledger.expect(
      !hasHappened || times <= approvedRepeats,
      'never_twice',
      `${one.action} had happened ${times} times, and ${call.id} was approved for ${approvedRepeats}.`,
    );
  }
}

/** Takes in that a `reconcile` has told a call the truth about these attempts, as it was by then. */
export function noteLookup(ledger: Ledger, asker: string, attempts: readonly Attempt[]): void {
  const isFound = countEffects(attempts) > 0;
  if (isFound) ledger.found.add(asker);
  for (const { lookups, isInFlight = false } of attempts)
    lookups.set(asker, { wasMissed: isInFlight && !isFound });
}

/** Takes in that a call has gone by its tool's word that nothing had happened. */
export function noteNotFound(ledger: Ledger, call: CallFacts, eventId: EventId): void {
  for (const attempt of ledger.attempts)
    if (attempt.lookups.get(call.id)?.wasMissed && !attempt.missedBy)
      Object.assign(attempt, { missedBy: call, missedIn: eventId });
}

/** Takes in a person's word, right or wrong, on what became of a call. */
export function noteSettled(ledger: Ledger, call: CallFacts, outcome: Attempt['settledAs']): void {
  if (outcome === 'happened') ledger.found.add(call.id);
  for (const attempt of openAttempts(call)) attempt.settledAs = outcome;
}
