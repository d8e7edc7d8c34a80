import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { hostOptions } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import type { ExitCode } from '../../io.ts';
import { allSessions, withRecords } from '../../records.ts';
import { dim } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { brief } from '../../views/call.ts';
import { answerCommands } from '../../views/commands.ts';
import { receiptLines, timeText } from '../../views/receipt.ts';
import { requestLines } from '../../views/request.ts';
import { Transcript } from '../../views/transcript.ts';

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
    const first = (await runtime.events(sessionId)).find((event) => event.type === 'user_message');
    return brief(first?.text ?? '', MAX_TASK_CHARACTERS);
  } catch (error) {
    // One broken session must not hide the others.
    if (error instanceof TollgateError) return `(${error.code})`;
    throw error;
  }
}

export const sessions: Handler<{ readonly limit?: number }> = (context) =>
  withRecords(context, async (runtime) => {
    const { json, limit = json ? Infinity : LISTED_SESSIONS } = context.flags;
    const all = (await allSessions(runtime)).sort((one, other) => other.updatedAt - one.updatedAt);
    const listed = all.slice(0, limit);
    const widest = (key: 'sessionId' | 'status'): number =>
      listed.reduce((width, session) => Math.max(width, session[key].length), 0);
    const [idWidth, statusWidth] = [widest('sessionId'), widest('status')];
    await printList(context, listed, 'There are no sessions yet.', async (session) => [
      [
        `${session.sessionId.padEnd(idWidth)}  ${session.status.padEnd(statusWidth)}  `,
        dim(`${timeText(session.updatedAt)}  `),
        await firstTask(runtime, session.sessionId),
      ],
    ]);
    if (all.length > limit)
      context.output.note([[dim(`${all.length - limit} more; raise --limit to see them.`)]]);
    return EXIT.completed;
  });

export const show: Handler = (context, sessionId) =>
  withRecords(context, async (runtime) => {
    const transcript = new Transcript();
    const events = await runtime.events(sessionId);
    return printList(context, events, '', (event) => transcript.everything(event));
  });

export const receipts: Handler = async (context, sessionId) => {
  const all = sessionId.startsWith('automation:run:')
    ? await (await import('../automation/records.ts')).receiptsOfRun(context, sessionId)
    : await withRecords(context, (runtime) => runtime.receipts(sessionId));
  const ifEmpty = 'No call in this session has been started or refused.';
  return printList(context, all, ifEmpty, receiptLines);
};

export const approvals: Handler = (context, ...operands) =>
  withRecords(context, async (runtime) => {
    const [sessionId] = operands;
    // A mistyped id must not look like a session with nothing to answer.
    if (sessionId !== undefined) await runtime.events(sessionId);
    const waiting = await runtime.waiting(sessionId);
    return printList(context, waiting, 'Nothing is waiting for a person.', async (request) => [
      ...(await requestLines(hostOptions(context), request)),
      [dim(`Session ${request.sessionId}, since ${timeText(request.openedAt)}. To answer:`)],
      ...answerCommands(context, request),
      '',
    ]);
  });
