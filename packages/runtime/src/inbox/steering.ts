import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import { ActorOption, Name, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import { UserText } from '../call/fields.ts';
import { takeOnce } from '../journal/once.ts';
import { send } from '../journal/send.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { deliverIfUnheld } from '../journal/with-session.ts';

const MAX_WAITING_MESSAGES = 1000;

/** Who sends a message or a cancel, and under which key. */
export const SendingOptions = z.strictObject({
  by: ActorOption.optional(),
  idempotencyKey: Name.optional(),
});
const SteerOptions = SendingOptions.extend({ text: UserText });

export async function steer(
  store: SessionStore,
  sessionId: SessionId,
  options: unknown,
): Promise<void> {
  const { text, by, idempotencyKey } = parseOption(SteerOptions, options, 'request_invalid', []);
  // A chat sends a message again as a new turn if its session is gone, so both share their ids.
  if (idempotencyKey !== undefined && (await store.peek(sessionId)).origin)
    await takeOnce(store.journal, sessionId, idempotencyKey);
  await send(
    store,
    sessionId,
    ({ steering, turn }) => {
      // A child has no next turn, so a message that missed its run would be lost.
      if (turn?.terms.delegatedBy) {
        throw new TollgateError('session_is_child', 'This is a subagent. Steer its parent.');
      }
      if (steering.size < MAX_WAITING_MESSAGES) return { type: 'steering_received', text, by };
      throw new TollgateError(
        'inbox_full',
        `${MAX_WAITING_MESSAGES} messages are waiting. Resume the session first.`,
      );
    },
    idempotencyKey,
  );
  await deliverIfUnheld(store, sessionId);
}
