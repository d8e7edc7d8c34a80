import { allSessions, fromAllRecords, receiptsOf, withRecords } from '@tollgate/host/internal';
import type { Runtime, SessionSummary, WaitingRequest } from '@tollgate/runtime';
import { accountsOf } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import { correctionTitle } from '@tollgate/types/internal';
import { report } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { dim } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { brief, titleOf } from '../../views/call.ts';
import { answerCommands } from '../../views/commands.ts';
import { receiptLines, timeText } from '../../views/receipt.ts';
import { requestLines } from '../../views/request.ts';
import { transcriptOf } from '../../views/transcript.ts';

const LISTED_SESSIONS = 20;
const MAX_TASK_CHARACTERS = 50;

async function firstTask(runtime: Runtime, sessionId: string): Promise<string> {
  try {
    const events = await runtime.events(sessionId);
    if (events[0]?.type === 'total_corrected') return correctionTitle(events[0]);
    const first = events.find(({ type }) => type === 'user_message' || type === 'call_opened');
    if (!first) return '';
    return first.type === 'user_message' ? first.text : titleOf(accountsOf(events)[0]);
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
      tasks.set(session, brief(await firstTask(runtime, session.sessionId), MAX_TASK_CHARACTERS));
    return own;
  });
  const summaries = all.sort(newestFirst).slice(0, limit);
  const widest = (key: 'sessionId' | 'status'): number =>
    summaries.reduce((width, session) => Math.max(width, session[key].length), 0);
  const [idWidth, statusWidth] = [widest('sessionId'), widest('status')];
  const lines = summaries.map((session): Line => [
    `${session.sessionId.padEnd(idWidth)}  ${session.status.padEnd(statusWidth)}  `,
    dim(`${timeText(session.updatedAt)}  `),
    tasks.get(session) ?? '',
  ]);
  report(context, summaries, lines, 'There are no sessions yet.');
  if (all.length > limit)
    context.output.note([[dim(`${all.length - limit} more; raise --limit to see them.`)]]);
};

export const show: Handler = (context, sessionId) =>
  withRecords(context.options, sessionId, async (runtime) => {
    const events = await runtime.events(sessionId);
    return report(context, events, context.flags.json ? [] : transcriptOf(events));
  });

export const receipts: Handler = async (context, sessionId) => {
  const { all, openSteps } = await receiptsOf(context.options, sessionId);
  context.output.note(openSteps.map((id) => `${id} has not ended, so receipts of it may follow.`));
  const ifEmpty = 'No call in this session has been started or refused.';
  return report(context, all, all.flatMap(receiptLines), ifEmpty);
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
  const lines = open.flatMap((request): Line[] => [
    ...requestLines(request),
    [dim(`Session ${request.sessionId}, since ${timeText(request.openedAt)}. To answer:`)],
    ...answerCommands(context, request),
    '',
  ]);
  return report(context, open, lines, 'Nothing is waiting for a person.');
};
