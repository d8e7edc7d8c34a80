import type { RuntimeEvent } from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';
import { ACTIONS } from '../rules.ts';
import { isUnsettled } from './ledger.ts';
import type { CallFacts, Ledger, SessionFacts } from './ledger.ts';

function checkResult(ledger: Ledger, { id, tool, result, effects, requests }: CallFacts): void {
  ledger.expect(result !== undefined, 'one_result', `${id} has no result.`);
  ledger.expect(!requests.some(isUnsettled), 'can_end', `Nobody was asked to settle ${id}.`);
  if (!ACTIONS.has(tool)) return;
  ledger.expect(
    result === 'unknown'
      ? requests.some(({ answers }) => answers.some(({ answer }) => answer.kind === 'settle'))
      : effects === (result === 'success' ? 1 : 0),
    'truthful_result',
    `${id} (${tool}) happened ${effects} times, and its result is ${result ?? 'missing'}.`,
  );
}

function checkSession(ledger: Ledger, session: SessionFacts): void {
  const { id, events, sent, corrections } = session;
  ledger.expect(!session.openTurn, 'can_end', `${id} has a turn that never ended.`);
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
