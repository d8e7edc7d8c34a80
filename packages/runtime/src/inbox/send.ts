import { TollgateError } from '@tollgate/types';
import type { CallId, Outcome, SessionId } from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';
import { redactedLetter } from '../journal/redact-event.ts';
import { journalInvalid } from '../journal/session-store.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { openWriter } from '../journal/session-writer.ts';
import type { Providers, SessionWriter } from '../journal/session-writer.ts';
import { sealEntry } from '../proof/chain.ts';
import type { SessionState } from '../state/state.ts';

/** Each lost race means that another sender won, so this bounds the senders at one moment. */
const MAX_LOST_RACES = 1000;

type Content<Entry> = Entry extends InboxEntry
  ? Omit<Entry, 'inboxSequence' | 'idempotencyKey' | 'sentAt'>
  : never;

/** What a sender has to say. */
export type Letter = Content<InboxEntry>;

export interface Sender extends Providers {
  readonly store: SessionStore;
}

function checkSameContent(stored: InboxEntry, letter: Letter): void {
  const textOf = (entry: Letter): string | undefined => ('text' in entry ? entry.text : undefined);
  if (stored.type === letter.type && textOf(stored) === textOf(letter)) return;
  throw new TollgateError(
    'idempotency_conflict',
    'This idempotency key has been used for something else. Use a new one.',
  );
}

/**
 * Signs a letter and stores it in a session's inbox. `write` sees the session as it will be once
 * the inbox is read, and throws to refuse. It is asked again whenever another sender gets in first.
 */
export async function send(
  { store, now, newId }: Sender,
  sessionId: SessionId,
  write: (state: SessionState) => Letter | Promise<Letter>,
  idempotencyKey: string = newId(),
): Promise<void> {
  const { journal } = store;
  let refusedAt: number | undefined;
  for (let lost = 0; lost < MAX_LOST_RACES; lost++) {
    const state = await store.peek(sessionId);
    const letter = redactedLetter(await write(state), store.redactor);
    const stored = state.inboxByKey.get(idempotencyKey);
    if (stored) return checkSameContent(stored, letter);
    if (refusedAt === state.inboxSequence) {
      throw journalInvalid(sessionId, {
        code: 'inbox_sequence_broken',
        message: 'An inbox entry has been removed.',
      });
    }
    const entry = {
      ...letter,
      inboxSequence: state.inboxSequence + 1,
      idempotencyKey,
      sentAt: now(),
    };
    if (await journal.send(sessionId, await sealEntry(journal.signer, sessionId, entry))) return;
    refusedAt = state.inboxSequence;
  }
  throw new TollgateError('inbox_busy', 'Too many are sending to this session at once. Try again.');
}

/** Moves what is left of the inbox into the journal, and lets the claim go. */
export async function deliver(writer: SessionWriter): Promise<void> {
  try {
    do await writer.drain();
    while (!(await writer.release()));
  } catch (error) {
    await writer.abandon();
    throw error;
  }
}

/**
 * Moves the inbox into the journal, unless the session has a holder, who will. What was sent is safe
 * already, and the next claim moves it in any case, so a failure here is not the sender's.
 */
export async function deliverIfUnheld(
  sender: Sender,
  sessionId: SessionId,
): Promise<SessionState | undefined> {
  try {
    const { writer } = await openWriter(sender.store, sessionId, sender, { brief: true });
    await deliver(writer);
    return writer.state;
  } catch (error) {
    if (error instanceof TollgateError) return undefined;
    throw error;
  }
}

/** Offers an outcome that came too late to be the call's result. It is only evidence, and may be lost. */
export async function sendLateResult(
  sender: Sender,
  sessionId: SessionId,
  callId: CallId,
  attempt: number,
  outcome: Outcome,
): Promise<void> {
  if (outcome.status === 'unknown') return;
  try {
    await send(sender, sessionId, (state) => {
      if (!state.calls.get(callId)?.intent) throw new Error('The session has been deleted.');
      return { type: 'late_result', callId, attempt, outcome };
    });
    await deliverIfUnheld(sender, sessionId);
  } catch {
    // The journal may be closed or unwritable by now, and nobody is waiting for this.
  }
}
