import { allSessions, fromAllRecords, receiptsOf, withRecords } from '@tollgate/host/internal';
import type { Runtime, SessionSummary, WaitingRequest } from '@tollgate/runtime';
import { accountsOf } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import { correctionTitle } from '@tollgate/types/internal';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { dim } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { brief, titleOf } from '../../views/call.ts';
import { answerCommands } from '../../views/commands.ts';
import { receiptLines, timeText } from '../../views/receipt.ts';
import { requestLines } from '../../views/request.ts';
import { transcriptOf } from '../../views/transcript.ts';

const LISTED_SESSIONS = 20;
const MAX_TASK_CHARACTERS = 50;

/** Prints a list as JSON, or else as blocks of lines. */
function printList<Item>(
  { output, flags }: Context,
  items: readonly Item[],
  ifEmpty: string,
  linesOf: (item: Item) => Line[],
): ExitCode {
  if (flags.json) output.json(items);
  else if (items.length === 0) output.note([ifEmpty]);
  else output.data(items.flatMap(linesOf));
  return EXIT.completed;
}

async function firstTask(runtime: Runtime, sessionId: string): Promise<string> {
  try {
    const events = await runtime.events(sessionId);
    if (events[0]?.type === 'total_corrected')
      return brief(correctionTitle(events[0]), MAX_TASK_CHARACTERS);
    const first = events.find(({ type }) => type === 'user_message' || type === 'call_opened');
    if (!first) return '';
    const task = first.type === 'user_message' ? first.text : titleOf(accountsOf(events)[0]);
    return brief(task, MAX_TASK_CHARACTERS);
  } catch (error) {
    // One broken session must not hide the others.
    if (error instanceof TollgateError) return `(${error.code})`;
    throw error;
  }
}

export const sessions: Handler<{ readonly limit?: number }> = async (context) => {
  const { json, limit = json ? Infinity : LISTED_SESSIONS } = context.flags;
  const newestFirst = (one: SessionSummary, other: SessionSummary): number =>
    other.updatedAt - one.updatedAt;
  const tasks = new Map<SessionSummary, string>();
  const all = await fromAllRecords(context.options, async (runtime) => {
    const own = (await allSessions(runtime)).sort(newestFirst);
    for (const session of json ? [] : own.slice(0, limit))
      tasks.set(session, await firstTask(runtime, session.sessionId));
    return own;
  });
  const summaries = all.sort(newestFirst).slice(0, limit);
  const widest = (key: 'sessionId' | 'status'): number =>
    summaries.reduce((width, session) => Math.max(width, session[key].length), 0);
  const [idWidth, statusWidth] = [widest('sessionId'), widest('status')];
  printList(context, summaries, 'There are no sessions yet.', (session) => [
    [
      `${session.sessionId.padEnd(idWidth)}  ${session.status.padEnd(statusWidth)}  `,
      dim(`${timeText(session.updatedAt)}  `),
      tasks.get(session) ?? '',
    ],
  ]);
  if (all.length > limit)
    context.output.note([[dim(`${all.length - limit} more; raise --limit to see them.`)]]);
  return EXIT.completed;
};

export const show: Handler = (context, sessionId) =>
  withRecords(context.options, sessionId, async (runtime) => {
    const events = await runtime.events(sessionId);
    if (context.flags.json) context.output.json(events);
    else context.output.data(transcriptOf(events));
    return EXIT.completed;
  });

export const receipts: Handler = async (context, sessionId) => {
  const { all, openSteps } = await receiptsOf(context.options, sessionId);
  context.output.note(openSteps.map((id) => `${id} has not ended, so receipts of it may follow.`));
  const ifEmpty = 'No call in this session has been started or refused.';
  return printList(context, all, ifEmpty, receiptLines);
};

/** The open requests of one session, or of all. */
async function openRequests(
  { options }: Context,
  sessionId: string | undefined,
): Promise<WaitingRequest[]> {
  if (sessionId === undefined) return fromAllRecords(options, (runtime) => runtime.waiting());
  return withRecords(options, sessionId, async (runtime) => {
    // A mistyped id must not look like a session with nothing to answer.
    await runtime.events(sessionId);
    return runtime.waiting(sessionId);
  });
}

export const approvals: Handler = async (context, ...operands) => {
  const open = await openRequests(context, operands[0]);
  return printList(context, open, 'Nothing is waiting for a person.', (request) => [
    ...requestLines(request),
    [dim(`Session ${request.sessionId}, since ${timeText(request.openedAt)}. To answer:`)],
    ...answerCommands(context, request),
    '',
  ]);
};
