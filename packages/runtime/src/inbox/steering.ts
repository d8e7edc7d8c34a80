import { TollgateError } from '@tollgate/types';
import { parseOption } from '@tollgate/types/internal';
import type { SessionId } from '@tollgate/types';
import { z } from 'zod';
import type { Setup } from '../setup/setup.ts';
import { Name, UserText } from '../setup/text.ts';
import { ActorOption } from './principal.ts';
import { deliverIfUnheld, send } from './send.ts';

const MAX_WAITING_MESSAGES = 1000;

/** Who sends a message or a cancel, and under which key. */
export const SendingOptions = z.strictObject({
  by: ActorOption.optional(),
  idempotencyKey: Name.optional(),
});
const SteerOptions = SendingOptions.extend({ text: UserText });

export async function steer(setup: Setup, sessionId: SessionId, options: unknown): Promise<void> {
  const { text, by, idempotencyKey } = parseOption(SteerOptions, options, 'request_invalid', []);
  await send(
    setup,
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
  await deliverIfUnheld(setup, sessionId);
}
