import { ownerOfSession } from '@tollgate/host/internal';
import type { RuntimeEvent, WaitingRequest } from '@tollgate/runtime';
import type { CallAccount } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import { personOf } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { optionsFor, withRecordsAt } from '../../records.ts';
import { red } from '../../terminal/line.ts';
import { converse, hasOpenTurn } from '../../turn/conversation.ts';
import type { Conversation } from '../../turn/conversation.ts';
import { askAboutCalls, untilInterrupted } from '../../turn/direct-calls.ts';
import { openRequestLines } from '../../turn/ending.ts';
import { endLines } from '../../views/call.ts';
import { commandLine, commandText } from '../../views/commands.ts';
import { accountsOf } from '../../views/transcript.ts';
import { oneTurn } from './run.ts';

const openCallsIn = (events: readonly RuntimeEvent[]): CallAccount[] =>
  accountsOf(events).filter(({ turnId, outcome }) => !turnId && !outcome);

/** An open turn comes before direct calls. A failed one comes before those that only wait. */
function comeFirst(calls: readonly CallAccount[], events: readonly RuntimeEvent[]): boolean {
  if (hasOpenTurn(events)) return false;
  const hasFailed = events.findLast((one) => one.type === 'run_ended')?.ending.status === 'failed';
  return calls.some(({ status }) => !hasFailed || (status !== 'waiting' && status !== 'unknown'));
}

/** Takes the direct calls as far as they go, asking whoever is here. */
async function advanceCalls(context: Context, conversation: Conversation): Promise<void> {
  const { host, sessionId, authority, screen } = conversation;
  const { runtime } = host;
  const controller = new AbortController();
  function stop(): void {
    controller.abort();
    runtime
      .cancel(sessionId, { by: personOf(context) })
      .catch((error: unknown) => screen.note([[red(messageOf(error))]]));
  }
  const requests = (): Promise<WaitingRequest[]> => runtime.waiting(sessionId);
  do {
    const isAtRest = await untilInterrupted(
      context,
      conversation,
      { status: 'Calling', stop },
      () => runtime.advance(sessionId, { authority }),
    );
    if (!isAtRest) {
      const message = `Another process is at work in ${sessionId}; resume it once that has ended.`;
      throw new TollgateError('session_busy', message);
    }
  } while (
    !controller.signal.aborted &&
    (await requests()).length > 0 &&
    (await askAboutCalls(context, conversation, requests))
  );
}

/** Their outputs are left for whoever makes those calls again. */
async function resumeCalls(context: Context, conversation: Conversation): Promise<ExitCode> {
  const { host, sessionId, screen, keyboard, earlier } = conversation;
  const resumed = new Set(openCallsIn(earlier).map(({ id }) => id));
  await advanceCalls(context, conversation);
  const calls = accountsOf(await host.runtime.events(sessionId)).filter(({ id }) =>
    resumed.has(id),
  );
  const waiting = await host.runtime.waiting(sessionId);
  const ended = calls.every(({ status }) => status === 'success') ? 'completed' : 'failed';
  const status = waiting.length > 0 ? 'waiting' : ended;

  if (context.flags.json) {
    const receipts = (await host.runtime.receipts(sessionId)).filter(({ id }) => resumed.has(id));
    context.output.json({ sessionId, status, receipts, waiting });
  } else {
    screen.data(calls.flatMap(endLines));
  }
  screen.note(openRequestLines(context, { sessionId, waiting }, keyboard !== undefined));
  if (status === 'waiting')
    screen.note(['Then, to go on:', commandLine(context, 'resume', [sessionId])]);
  else if (calls.length === 0) screen.note(['No call in this session is open.']);
  return EXIT[status];
}

/** Goes on with the open turn or, if there is none, with the direct calls. */
export const resume: Handler = async (context, sessionId) => {
  // A mistyped id has no options of its own, and must not be reported as a missing model.
  const options = await optionsFor(context, sessionId, 'resume');
  const [events, owner] = await withRecordsAt(options, (runtime) =>
    Promise.all([runtime.events(sessionId), ownerOfSession(runtime, sessionId)]),
  );
  if (owner?.kind === 'automation') {
    const command = commandText(context, 'automation resume', [owner.runId]);
    const message = `That session belongs to an automation; use \`${command}\`.`;
    throw new TollgateError('session_reserved', message);
  }
  const onlyCalls = !events.some(({ type }) => type === 'turn_started');
  const isForCalls = onlyCalls || comeFirst(openCallsIn(events), events);
  return converse(context, { sessionId, resume: true, onlyCalls }, (conversation) =>
    isForCalls ? resumeCalls(context, conversation) : oneTurn(context, conversation, {}),
  );
};
