import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';
import { sealEntry } from '../chain/seal.ts';
import type { SessionState } from '../state/state.ts';
import { journalInvalid } from './session-store.ts';
import type { SessionStore } from './session-store.ts';
import { redactedEntry } from './storable.ts';
import type { UnsentEntry } from './storable.ts';

/** Each lost race means that another sender won, so this bounds the senders at one moment. */
const MAX_LOST_RACES = 1000;

function contentOf(entry: UnsentEntry): string {
  if (entry.type !== 'steering_received') return entry.type;
  const { text, aside, quotes = [], attachments = [] } = entry;
  return JSON.stringify([
    text,
    aside,
    quotes.map((one) => one.text),
    attachments.map(({ id }) => id),
  ]);
}

function checkSameContent(stored: InboxEntry, unsent: UnsentEntry): void {
  if (contentOf(stored) === contentOf(unsent)) return;
  throw new TollgateError(
    'idempotency_conflict',
    'This idempotency key has been used for something else. Use a new one.',
  );
}

/**
 * Signs an entry and stores it in a session's inbox. `write` sees the session as it will be once
 * the inbox is read, and throws to refuse. It is asked again whenever another sender gets in first.
 */
export async function send(
  store: SessionStore,
  sessionId: SessionId,
  write: (state: SessionState) => UnsentEntry | Promise<UnsentEntry>,
  idempotencyKey: string = store.newId(),
): Promise<void> {
  const { journal } = store;
  let refusedAt: number | undefined;
  for (let lost = 0; lost < MAX_LOST_RACES; lost++) {
    const state = await store.peek(sessionId);
    const unsent = redactedEntry(await write(state), store.redactor);
    const stored = state.inboxByKey.get(idempotencyKey);
    if (stored) return checkSameContent(stored, unsent);
    if (refusedAt === state.inboxSequence) {
      throw journalInvalid(sessionId, {
        code: 'inbox_sequence_broken',
        message: 'An inbox entry has been removed.',
      });
    }
    const entry = {
      ...unsent,
      inboxSequence: state.inboxSequence + 1,
      idempotencyKey,
      sentAt: store.now(),
    };
    if (await journal.send(sessionId, await sealEntry(journal.signer, sessionId, entry))) return;
    refusedAt = state.inboxSequence;
  }
  throw new TollgateError('inbox_busy', 'Too many are sending to this session at once. Try again.');
}
