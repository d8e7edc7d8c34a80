import type { RuntimeEvent } from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';
import { ACTIONS } from '../rules.ts';
import { countEffects, openAttempts } from './attempts.ts';
import { isUnsettled } from './ledger.ts';
import type { CallFacts, Ledger, SessionFacts } from './ledger.ts';

/** Whether a result says no more, and no less, than was known. */
function isTruthful({ found }: Ledger, call: CallFacts): boolean {
  const open = openAttempts(call);
  const report = open.at(-1)?.handler?.report;
  switch (call.result) {
    case 'success':
      return report === 'success' || found.has(call.id);
    case 'failure':
      return report === 'failure';
    case 'unknown':
      return open.some(({ settledAs }) => settledAs);
    default: {
      const unexplained = call.attempts.filter(
        (one) => !(one.isCleared && (one.settledAs === 'not_happened' || one.missedBy)),
      );
      return countEffects(unexplained) === 0;
    }
  }
}

function checkResult(ledger: Ledger, call: CallFacts): void {
  const { id, tool, result, attempts, requests } = call;
  ledger.expect(result !== undefined, 'one_result', `${id} has no result.`);
  ledger.expect(!requests.some(isUnsettled), 'can_end', `Nobody was asked to settle ${id}.`);
  ledger.expect(
    !ACTIONS.has(tool) || isTruthful(ledger, call),
    'truthful_result',
    `${id} (${tool}) happened ${countEffects(attempts)} times, and its result is ${result ?? 'missing'}.`,
  );
}

function checkSession(ledger: Ledger, session: SessionFacts): void {
  const { id, events, sent, corrections } = session;
  // A cancel that came before anything else waits for whoever first takes the session up.
  if (events.length === 0 && sent.every(({ type }) => type === 'cancel_requested')) return;
  ledger.expect(!session.turn?.isOpen, 'can_end', `${id} has a turn that never ended.`);
  const keysOf = (entries: readonly (RuntimeEvent | InboxEntry)[]): string =>
    entries.flatMap((entry) => ('inboxSequence' in entry ? entry.idempotencyKey : [])).join();
  ledger.expect(
    keysOf(events) === keysOf(sent),
    'nothing_lost',
    `${id} accepted ${keysOf(sent)}, and its journal has ${keysOf(events)}.`,
  );
  for (const [text, { deliveredAt, wasSeen }] of corrections) {
    ledger.expect(
      deliveredAt !== undefined && (wasSeen ?? session.isCompacted) === true,
      'nothing_lost',
      `"${text}" never reached the model of ${id}.`,
    );
  }
}

/** Checks what must hold once everything has come to rest. */
export function checkEnding(ledger: Ledger): void {
  for (const session of ledger.sessions.values()) checkSession(ledger, session);
  for (const call of ledger.calls.values()) checkResult(ledger, call);
}
