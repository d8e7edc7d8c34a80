import { createHmac } from 'node:crypto';
import type { Journal } from '@tollgate/ports';
import { digestOf } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';

/**
 * Has a session's deletion spend a message's id, and refuses an id that is spent. What is stored
 * outlives the session, so it is a keyed hash.
 */
export async function takeOnce(journal: Journal, sessionId: SessionId, id: string): Promise<void> {
  const mac = createHmac('sha256', await journal.totals.secret());
  const key = mac.update(digestOf({ sessionId, once: id })).digest('hex');
  if (await journal.bindKey(key, sessionId)) return;
  throw new TollgateError(
    'invocation_conflict',
    'This request was taken before, and its session has been deleted. Use a new id or key for a new one.',
  );
}
