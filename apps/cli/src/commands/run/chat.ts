import { hasOpenTurn } from '@tollgate/host/internal';
import { codeOf } from '@tollgate/types/internal';
import { canPrompt } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { reportError, usageError } from '../../failure.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import type { Keyboard } from '../../terminal/keyboard.ts';
import { dim } from '../../terminal/line.ts';
import { converse } from '../../turn/conversation.ts';
import type { Conversation } from '../../turn/conversation.ts';
import { reportEnding } from '../../turn/ending.ts';
import { commandText } from '../../views/commands.ts';
import { messageLines, transcriptOf } from '../../views/transcript.ts';

const RECALLED_LINES = 12;

/** The next message, or nothing if the user leaves. */
async function nextMessage(keyboard: Keyboard): Promise<string | undefined> {
  for (;;) {
    const entry = await keyboard.ask('> ');
    if (entry.kind === 'line' && entry.text.trim() !== '') return entry.text;
    if (entry.kind === 'end' || (entry.kind === 'interrupt' && !keyboard.discardDraft())) return;
  }
}

/** False if the turn is left waiting, for then the session takes no new message. */
async function exchange(
  context: Context,
  conversation: Conversation,
  text?: string,
): Promise<boolean> {
  try {
    const result = await conversation.turn({ text });
    await reportEnding(context, conversation, result);
    context.output.note(['']);
    return result.status !== 'waiting';
  } catch (error) {
    if (codeOf(error) !== 'session_busy') throw error;
    reportError(context, error);
    return true;
  }
}

async function talk(context: Context, conversation: Conversation): Promise<ExitCode> {
  const { output } = context;
  const { keyboard, host } = conversation;
  const { sessionId, earlier } = host;
  output.note([
    [dim(`Session ${sessionId}, in ${host.workspace}`)],
    [dim('Type while it works to steer it. Ctrl-C cancels a run. Ctrl-D leaves.')],
    '',
    ...transcriptOf(earlier).slice(-RECALLED_LINES),
  ]);
  let hasHistory = earlier.length > 0;
  if (hasOpenTurn(earlier) && !(await exchange(context, conversation))) return EXIT.waiting;
  for (let text; keyboard && (text = await nextMessage(keyboard)) !== undefined;) {
    output.note(messageLines(text));
    hasHistory = true;
    if (!(await exchange(context, conversation, text))) return EXIT.waiting;
  }
  const again = commandText(context, 'chat', [], ['--session', sessionId]);
  if (hasHistory) output.note([[dim(`To go on: ${again}`)]]);
  return EXIT.completed;
}

export const chat: Handler<{ readonly session?: string }> = async (context) => {
  if (!canPrompt(context))
    throw usageError('A chat needs a terminal; in a script, use `tollgate run --session ID`.');
  const opening = { sessionId: context.flags.session, isChat: true };
  return converse(context, opening, (conversation) => talk(context, conversation));
};
