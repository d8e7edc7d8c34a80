import { ownerOfSession, resumeCalls, resumptionOf, withRecords } from '@tollgate/host/internal';
import { TollgateError } from '@tollgate/types';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { converse } from '../../turn/conversation.ts';
import type { Conversation } from '../../turn/conversation.ts';
import { openRequestLines } from '../../turn/ending.ts';
import { endLines } from '../../views/call.ts';
import { commandLine, commandText } from '../../views/commands.ts';
import { oneTurn } from './run.ts';

async function allCalls(context: Context, conversation: Conversation): Promise<ExitCode> {
  const { output, flags } = context;
  const { host, attendance, keyboard } = conversation;
  const { runtime, sessionId } = host;
  const { status, calls, waiting } = await resumeCalls(
    attendance,
    conversation.spinning('Calling'),
  );
  if (flags.json) {
    const resumed = new Set(calls.map(({ id }) => id));
    const receipts = (await runtime.receipts(sessionId)).filter(({ id }) => resumed.has(id));
    output.json({ sessionId, status, receipts, waiting });
  } else {
    output.data(calls.flatMap(endLines));
  }
  output.note(openRequestLines(context, { sessionId, waiting }, keyboard !== undefined));
  if (status === 'waiting')
    output.note(['Then, to go on:', commandLine(context, 'resume', [sessionId])]);
  else if (calls.length === 0) output.note(['No call in this session is open.']);
  return EXIT[status];
}

/** Goes on with the open turn or, if there is none, with the direct calls. */
export const resume: Handler = async (context, sessionId) => {
  // A mistyped id has no options of its own, and must not be reported as a missing model.
  const [events, owner] = await withRecords(
    context.options,
    sessionId,
    (runtime) => Promise.all([runtime.events(sessionId), ownerOfSession(runtime, sessionId)]),
    'resume',
  );
  if (owner?.kind === 'automation') {
    const command = commandText(context, 'automation resume', [owner.runId]);
    const message = `That session belongs to an automation; use \`${command}\`.`;
    throw new TollgateError('session_reserved', message);
  }
  const { onlyCalls, isForCalls } = resumptionOf(events);
  return converse(context, { sessionId, resume: true, onlyCalls }, (conversation) =>
    isForCalls ? allCalls(context, conversation) : oneTurn(context, conversation, {}),
  );
};
