import { sha256 } from '@tollgate/toolset/internal';
import { openWebhook } from './webhook.ts';
import type { Message, Receiver } from './webhook.ts';

const NOT_TAKEN =
  'The webhook did not take the latest checkpoint, so its copy is behind. It will be sent again.';

/** Puts a copy of each checkpoint out of the database's reach. */
export interface CheckpointWebhook {
  /** Sends this one unless the receiver has it. It returns at once. */
  offer(checkpoint: string): void;
  close(): Promise<void>;
}

/** A checkpoint stands for all before it, so every attempt sends the newest. */
export function checkpointWebhook(
  receiver: Receiver,
  warn: (message: string) => void,
): CheckpointWebhook {
  const webhook = openWebhook(receiver);
  let newest: Message | undefined;
  let takenId: string | undefined;
  let hasWarned = false;
  const unsent = (): Message | undefined => (newest?.id === takenId ? undefined : newest);

  return {
    offer(checkpoint) {
      // The same from every process, so that a receiver can tell a repeat.
      const id = `checkpoint_${sha256(checkpoint)}`;
      if (newest?.id !== id)
        newest = { id, type: 'checkpoint.signed', at: Date.now(), data: { checkpoint } };
      webhook.deliver({
        key: id,
        message: async () => unsent(),
        onTaken(message) {
          if (unsent()) takenId = message.id;
          hasWarned = false;
        },
        onGivenUp() {
          if (hasWarned || !unsent()) return;
          hasWarned = true;
          warn(NOT_TAKEN);
        },
      });
    },
    close: () => webhook.close(),
  };
}
