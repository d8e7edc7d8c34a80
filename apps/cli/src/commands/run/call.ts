import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ownerOfSession, sessionIdForKey } from '@tollgate/host/internal';
import type { CallReply, WaitingRequest } from '@tollgate/runtime';
import type { CallAccount } from '@tollgate/runtime/internal';
import type { JsonObject } from '@tollgate/types';
import { hostOptions, personOf } from '../../context.ts';
import type { Context, Handler } from '../../context.ts';
import { EXIT } from '../../io.ts';
import { dim, prefixed, prose, red, yellow } from '../../terminal/line.ts';
import type { Line } from '../../terminal/line.ts';
import { converse, newSessionId } from '../../turn/conversation.ts';
import type { Conversation } from '../../turn/conversation.ts';
import { askAboutCalls, untilInterrupted } from '../../turn/direct-calls.ts';
import { openRequestLines } from '../../turn/ending.ts';
import { callTitle } from '../../views/call.ts';
import { commandLine } from '../../views/commands.ts';
import { accountsOf } from '../../views/transcript.ts';
import { readArguments } from './call-arguments.ts';

interface CallFlags {
  readonly args?: string;
  readonly key?: string;
  readonly session?: string;
}

/** The call as it was typed. */
interface Asked {
  readonly tool: string;
  readonly args: JsonObject;
  readonly idempotencyKey?: string;
}

const EXIT_BY_STATUS = {
  success: EXIT.completed,
  failure: EXIT.failed,
  rejected: EXIT.failed,
  waiting: EXIT.waiting,
};

/** Makes the call, and again after each answer, until it ends or needs someone who is not here. */
async function attend(
  context: Context,
  conversation: Conversation,
  asked: Asked,
): Promise<CallReply> {
  const { host, authority, attributes, sessionId } = conversation;
  const controller = new AbortController();
  const request = { ...asked, sessionId, authority, attributes, abortSignal: controller.signal };
  const shown = { status: callTitle(asked.tool, asked.args), stop: () => controller.abort() };
  for (;;) {
    const reply = await untilInterrupted(context, conversation, shown, () =>
      host.runtime.call(request),
    );
    if (reply.status !== 'waiting' || controller.signal.aborted) return reply;
    const ownRequests = async (): Promise<WaitingRequest[]> =>
      (await host.runtime.waiting(reply.sessionId)).filter(({ callId }) => callId === reply.callId);
    if (!(await askAboutCalls(context, conversation, ownRequests))) return reply;
  }
}

/** A new session's options are stored first, so that a resume after a crash acts in the same place. */
async function remembering(
  { host, sessionId, earlier }: Conversation,
  work: () => Promise<CallReply>,
): Promise<CallReply> {
  if (earlier.length > 0) return work();
  host.remember(sessionId);
  try {
    return await work();
  } finally {
    // The request may have been refused, or its key may have led to another session.
    const isUnused = await ownerOfSession(host.runtime, sessionId).then(
      (owner) => !owner,
      () => false,
    );
    if (isUnused) host.forget(sessionId);
  }
}

/** The same call, in its session. Arguments that the journal does not show are not printed either. */
function againLines(context: Context<CallFlags>, asked: Asked, account: CallAccount): Line[] {
  const { flags, io } = context;
  const isPrinted = flags.args !== '-' && isDeepStrictEqual(account.requestedArgs, asked.args);
  const flag = (name: string, value?: string): string[] => (value ? [name, value] : []);
  const path = (value?: string): string | undefined => value && resolve(io.cwd(), value);
  const options = [
    ...flag('--args', isPrinted ? JSON.stringify(asked.args) : '-'),
    ...flag('--session', account.sessionId),
    ...flag('--key', asked.idempotencyKey),
    ...flag('--workspace', path(flags.workspace)),
    ...flag('--config', path(flags.config)),
    ...flag('--token-file', flags.tokenFile === '-' ? '-' : path(flags.tokenFile)),
    ...(flags.allow ?? []).flatMap((tool) => flag('--allow', tool)),
    ...(flags.json ? ['--json'] : []),
  ];
  return [
    `Then, to go on${isPrinted ? '' : ', with the same arguments on standard input'}:`,
    commandLine(context, 'call', [asked.tool], options),
  ];
}

/** All that a final reply says beside its output. */
function remarkLines(reply: CallReply, wasOver: boolean): Line[] {
  const { status, code = '', message = '', editedArgs, images = [], sessionId } = reply;
  const heading = status === 'rejected' ? `Not run (${code}):` : `Failed (${code}):`;
  const remarks = [
    wasOver && 'It was not run again: this is the result of the same call, made earlier.',
    editedArgs !== undefined &&
      `An approver changed its arguments to ${JSON.stringify(editedArgs)}`,
    code === 'output_partial' && 'That is only a part of the output, which was too long to keep.',
    images.length > 0 && 'Its images are not printed; --json names them.',
  ];
  return [
    ...(status === 'success' ? [] : [[red(heading)]]),
    ...(message ? prefixed(status === 'success' ? '' : '  ', prose(message)) : []),
    ...remarks.flatMap((text) => (text ? [[yellow(text)]] : [])),
    [dim(`Session ${sessionId}`)],
  ];
}

function printOutput({ output, flags }: Context, reply: CallReply): void {
  if (flags.json) output.json(reply);
  else if (typeof reply.output === 'string') output.text(reply.output);
  else if (reply.output !== undefined) output.json(reply.output);
}

export const call: Handler<CallFlags> = async (context, tool) => {
  const { flags } = context;
  const asked = { tool, args: await readArguments(context, flags.args), idempotencyKey: flags.key };
  const keyed = flags.key && sessionIdForKey(hostOptions(context), personOf(context), flags.key);
  const sessionId = flags.session ?? keyed ?? newSessionId();
  const opening = { sessionId, onlyCalls: true, hasReadInput: flags.args === '-' };

  return converse(context, opening, async (conversation) => {
    const { host, screen, keyboard } = conversation;
    const askedAt = Date.now();
    const reply = await remembering(conversation, () => attend(context, conversation, asked));
    printOutput(context, reply);
    const events = await host.runtime.events(reply.sessionId);
    const account = accountsOf(events).find(({ id }) => id === reply.callId);
    if (reply.status === 'waiting') {
      const wasAsked = keyboard !== undefined && reply.waiting[0]?.kind !== 'unknown_outcome';
      screen.note(openRequestLines(context, reply, wasAsked));
      if (account) screen.note(againLines(context, asked, account));
    } else if (!flags.json) {
      const startedAt = account?.invocations.at(-1)?.startedAt ?? Infinity;
      screen.note(remarkLines(reply, reply.joined && startedAt < askedAt));
    }
    return EXIT_BY_STATUS[reply.status];
  });
};
