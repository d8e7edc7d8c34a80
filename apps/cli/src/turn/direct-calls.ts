// What `call` and `resume` share when there is no model: work that Ctrl-C stops, and its prompts.
import type { WaitingRequest } from '@tollgate/runtime';
import { codeOf } from '@tollgate/types/internal';
import { personOf } from '../context.ts';
import type { Context } from '../context.ts';
import type { Conversation } from './conversation.ts';

/** Shows a spinner during `work`. Ctrl-C calls `stop`, and the work still gets to say how it ended. */
export async function untilInterrupted<Value>(
  { io }: Context,
  { screen, keyboard }: Conversation,
  { status, stop }: { readonly status: string; readonly stop: () => void },
  work: () => Promise<Value>,
): Promise<Value> {
  function interrupt(): void {
    // A second signal then ends the process.
    io.off('SIGINT', interrupt);
    screen.update({ status: 'Stopping' });
    stop();
  }
  io.on('SIGINT', interrupt);
  const stopListening = keyboard?.listen(undefined, ({ kind }) => {
    if (kind === 'interrupt') interrupt();
  });
  screen.update({ status });
  try {
    return await work();
  } finally {
    io.off('SIGINT', interrupt);
    stopListening?.();
    screen.update({ status: undefined });
  }
}

/**
 * Asks about direct calls' requests, and says whether there is anything new to go on with. Ctrl-C
 * denies the call that is being asked about: a cancel would end all else in its session too.
 */
export async function askAboutCalls(
  context: Context,
  conversation: Conversation,
  list: () => Promise<readonly WaitingRequest[]>,
): Promise<boolean> {
  const reply = await conversation.askAll(list);
  if (reply.kind !== 'cancel') return reply.kind === 'answered';
  if (reply.request.kind !== 'approval') return false;
  const denial = { by: personOf(context), reason: 'Ctrl-C was pressed at the prompt.' };
  await conversation.host.runtime.deny(reply.request.id, denial).catch((error: unknown) => {
    if (codeOf(error) !== 'request_conflict') throw error;
  });
  return true;
}
