import type { EventOf, RuntimeEvent } from '@tollgate/types';
import { lineOf } from './ledger.ts';
import type { Cancel, Ledger, SessionFacts } from './ledger.ts';

const isRead = ({ events }: SessionFacts, { inboxSequence }: Cancel): boolean =>
  events.some((event) => 'inboxSequence' in event && event.inboxSequence === inboxSequence);

/** What its sender named. The runtime's own record of that is under test. */
const nameIn = (ledger: Ledger, { idempotencyKey }: Cancel): string | undefined =>
  ledger.namedCancels.get(idempotencyKey);

/** Takes in a cancel that an inbox has accepted. */
export function noteCancel(ledger: Ledger, session: SessionFacts, cancel: Cancel): void {
  const { turn } = session;
  const name = nameIn(ledger, cancel);
  for (const call of name === undefined ? ledger.directCalls : [])
    if (call.session === session) call.direct.isCancelled = true;
  if (name !== undefined && name !== turn?.invocationId) return;
  session.stoppedBy.push(cancel);
  if (turn?.isOpen) turn.isCancelled = true;
}

/** Takes in the start of a turn. A cancel that is still unread came while it was being stored. */
export function noteTurn(
  ledger: Ledger,
  session: SessionFacts,
  { invocationId }: EventOf<'turn_started'>,
): void {
  const cancels = session.sent.filter((entry) => entry.type === 'cancel_requested');
  session.stoppedBy = session.stoppedBy.filter(
    (cancel) => nameIn(ledger, cancel) === undefined || isRead(session, cancel),
  );
  session.turn = {
    invocationId,
    isOpen: true,
    isCancelled: cancels.some((cancel) => nameIn(ledger, cancel) === invocationId),
    earlierCancels: cancels.filter((cancel) => isRead(session, cancel)),
  };
}

/** Whether a cancel forbids work in a session: it ended the turn, or no message has come since. */
export function isStopped(session: SessionFacts): boolean {
  return lineOf(session).some(
    ({ turn, stoppedBy }) => turn?.isCancelled === true || stoppedBy.length > 0,
  );
}

/** A run that was under way may ask the model, or read, before it hears of a cancel. No other may. */
export function checkMayWork(
  ledger: Ledger,
  { sessionId, runId }: RuntimeEvent,
  what: string,
): void {
  ledger.expect(
    runId === undefined ||
      !ledger.runsAfterCancel.has(runId) ||
      !isStopped(ledger.session(sessionId)),
    'cancel_stops',
    `${what} in ${sessionId} after a cancel, with no message since.`,
  );
}

/** Checks that a turn which ended as cancelled was meant by some cancel. */
export function checkCancelled(ledger: Ledger, { turn, sent, parent }: SessionFacts): void {
  if (!turn || parent) return;
  const wasMeant = sent.some((entry) => {
    if (entry.type !== 'cancel_requested') return false;
    const name = nameIn(ledger, entry);
    if (name !== undefined) return name === turn.invocationId;
    // With no name, it also ends a turn that its sender's process had been asked for.
    return entry.starting === turn.invocationId || !turn.earlierCancels.includes(entry);
  });
  ledger.expect(wasMeant, 'cancel_aimed', `${turn.invocationId} ended on another turn's cancel.`);
}
