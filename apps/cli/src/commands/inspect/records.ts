import { ownerOfSession } from '@tollgate/host/internal';
import type { Runtime, SessionSummary, WaitingRequest } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import {
  allSessions,
  fromAllRecords,
  optionsFor,
  withRecords,
  withRecordsAt,
} from '../../records.ts';
import { dim } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { brief, titleOf } from '../../views/call.ts';
import { answerCommands } from '../../views/commands.ts';
import { receiptLines, timeText } from '../../views/receipt.ts';
import { requestLines } from '../../views/request.ts';
import { accountsOf, transcriptOf } from '../../views/transcript.ts';

const LISTED_SESSIONS = 20;
const MAX_TASK_CHARACTERS = 50;

/** Prints a list as JSON, or else as blocks of lines. */
async function printList<Item>(
  { output, flags }: Context,
  items: readonly Item[],
  ifEmpty: string,
  linesOf: (item: Item) => Line[] | Promise<Line[]>,
): Promise<ExitCode> {
  if (flags.json) output.json(items);
  else if (items.length === 0) output.note([ifEmpty]);
  else for (const item of items) output.data(await linesOf(item));
  return EXIT.completed;
}

async function firstTask(runtime: Runtime, sessionId: string): Promise<string> {
  try {
    const events = await runtime.events(sessionId);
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
  const all = await fromAllRecords(context, async (runtime, options) =>
    (await allSessions(runtime)).map((session) => ({ session, options })),
  );
  all.sort((one, other) => other.session.updatedAt - one.session.updatedAt);
  const listed = new Map(all.slice(0, limit).map(({ session, options }) => [session, options]));
  const tasks = new Map<SessionSummary, string>();
  for (const options of json ? [] : new Set(listed.values())) {
    await withRecordsAt(options, async (runtime) => {
      for (const [session, holder] of listed)
        if (holder === options) tasks.set(session, await firstTask(runtime, session.sessionId));
    });
  }
  const summaries = [...listed.keys()];
  const widest = (key: 'sessionId' | 'status'): number =>
    summaries.reduce((width, session) => Math.max(width, session[key].length), 0);
  const [idWidth, statusWidth] = [widest('sessionId'), widest('status')];
  await printList(context, summaries, 'There are no sessions yet.', (session) => [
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
  withRecords(context, sessionId, async (runtime) => {
    const events = await runtime.events(sessionId);
    if (context.flags.json) context.output.json(events);
    else context.output.data(transcriptOf(events));
    return EXIT.completed;
  });

export const receipts: Handler = async (context, sessionId) => {
  const [own, owner] = await withRecords(context, sessionId, (runtime) =>
    Promise.all([runtime.receipts(sessionId), ownerOfSession(runtime, sessionId)]),
  );
  const isRun = owner?.kind === 'automation' && owner.runId === sessionId;
  const all = isRun
    ? await (await import('../automation/records.ts')).receiptsOfRun(context, sessionId, own)
    : own;
  const ifEmpty = 'No call in this session has been started or refused.';
  return printList(context, all, ifEmpty, receiptLines);
};

/** The open requests of one session, or of all. */
async function openRequests(
  context: Context,
  sessionId: string | undefined,
): Promise<WaitingRequest[]> {
  if (sessionId === undefined) return fromAllRecords(context, (runtime) => runtime.waiting());
  return withRecordsAt(await optionsFor(context, sessionId), async (runtime) => {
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
