import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import { ActorOption, Name, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import { readAttachments } from '../agent/media/attachments.ts';
import { AttachmentsOption } from '../agent/request.ts';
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
const SteerOptions = SendingOptions.extend({
  text: UserText,
  attachments: AttachmentsOption.optional(),
});

/** Stores a message for a session's model. */
export async function steer(
  store: SessionStore,
  sessionId: SessionId,
  options: unknown,
  how: { readonly aside?: true } = {},
): Promise<void> {
  const given = parseOption(SteerOptions, options, 'request_invalid', []);
  const { text, by, idempotencyKey } = given;
  const { files, quotes } = await readAttachments(given);
  const attached = {
    ...(quotes.length > 0 && { quotes: [...quotes] }),
    ...(files.length > 0 && { attachments: files.map(({ reference }) => reference) }),
  };
  async function saveFiles(): Promise<void> {
    for (const { reference, bytes } of files) await store.blobs.put(sessionId, reference.id, bytes);
  }
  // A chat sends a message again as a new turn if its session is gone, so both share their ids.
  if (idempotencyKey !== undefined && (await store.peek(sessionId)).origin)
    await takeOnce(store.journal, sessionId, idempotencyKey);
  await send(
    store,
    sessionId,
    async ({ steering, turn }) => {
      // A child has no next turn, so a message that missed its run would be lost.
      if (turn?.terms.delegatedBy) {
        throw new TollgateError('session_is_child', 'This is a subagent. Steer its parent.');
      }
      if (steering.size >= MAX_WAITING_MESSAGES) {
        const message = `${MAX_WAITING_MESSAGES} messages are waiting. Resume the session first.`;
        throw new TollgateError('inbox_full', message);
      }
      await saveFiles();
      return { type: 'steering_received', text, ...attached, by, ...how };
    },
    idempotencyKey,
  );
  // A turn that ended just before the message came has cleared away the files that it did not know.
  await saveFiles();
  await deliverIfUnheld(store, sessionId);
}
