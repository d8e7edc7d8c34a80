import { hash, randomUUID } from 'node:crypto';
import type { RunRequest, Runtime, Submission } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { Attributes, RuntimeEvent } from '@tollgate/types';
import { codeOf } from '@tollgate/types/internal';
import { actingAs, actorOf, approverOf, requireRole } from '../access/caller.ts';
import type { Caller } from '../access/caller.ts';
import { checkOwnOrNew, sessionIdOf } from '../access/tenancy.ts';
import { ifMissing, isFinished, ownExecution } from '../executions/execution.ts';
import { sessionAsking } from '../executions/request.ts';
import type { Services } from '../http/route.ts';
import { checkUnchanged } from './attributes.ts';
import { Bookmark, filesOf, textOf } from './messages.ts';
import type { ChatRequest, Message } from './messages.ts';

/** The part of a turn that answers one post. */
export interface Reply {
  readonly turn: Submission;
  /** The client has all up to this sequence. */
  readonly after: number;
  /** The assistant message that it adds to. Without one, it is a new message. */
  readonly continued?: Message;
}

const invalid = (problem: string): TollgateError =>
  new TollgateError('request_invalid', `messages: ${problem}`);

/** How a message that has been run before is to be run again, if the client asks for that. */
function rewindOf(
  { trigger, messageId }: ChatRequest,
  message: Message,
  earlier: RuntimeEvent | undefined,
): RunRequest | undefined {
  if (!earlier) return undefined;
  if (trigger === 'regenerate-message') {
    const lineage = { regeneratedFromTurnId: earlier.turnId };
    return { lineage, text: undefined, attachments: undefined };
  }
  return messageId === message.id ? { lineage: { retriedFromTurnId: earlier.turnId } } : undefined;
}

/** A user's message begins a turn, or steers the one that is open. */
async function takeMessage(
  { runtime, executions }: Services,
  caller: Caller,
  request: ChatRequest,
  message: Message,
  attributes: Attributes,
): Promise<Reply> {
  const sessionId = sessionIdOf(caller, `chat-${request.id}`);
  const key = hash('sha256', message.id).slice(0, 24);
  const [text, attachments] = [textOf(message), filesOf(message)];
  const events = (await runtime.events(sessionId).catch(ifMissing)) ?? [];
  const latest = await runtime.status(sessionId).catch(ifMissing);
  // After the reads, so that it covers a session which a colleague has only just begun.
  const { recorded } = await checkOwnOrNew(runtime, caller, sessionId);
  checkUnchanged(recorded?.attributes, attributes);
  const earlier = events.findLast(({ invocationId }) => invocationId?.startsWith(key));

  const sent = events.find((event) => 'idempotencyKey' in event && event.idempotencyKey === key);
  const rewind = rewindOf(request, message, earlier ?? sent);
  if (sent && rewind?.lineage?.retriedFromTurnId)
    throw invalid('that one corrected a turn, and cannot be edited; send a new one.');
  if (sent && !rewind) {
    const turn = await runtime.status(sessionId, sent.invocationId);
    return { turn, after: events.indexOf(sent) + 1 };
  }
  if (!earlier && !sent && latest && !isFinished(latest) && attachments.length === 0) {
    await runtime.steer(sessionId, { text, by: actorOf(caller), idempotencyKey: key });
    return { turn: latest, after: events.length };
  }
  const invocationId = rewind ? `${key}-${randomUUID()}` : key;
  const invocation = { text, attachments, attributes, ...rewind, sessionId, invocationId };
  return { turn: await executions.submit(caller, invocation), after: 0 };
}

/**
 * A call that has all its approvals is in no list, and can be denied until it starts. A client sends
 * its old answers again, so one that comes too late is no error: the stream says what happened.
 */
async function deniedUnlisted(
  runtime: Runtime,
  caller: Caller,
  id: string,
  reason: string | undefined,
): Promise<boolean> {
  if (!caller.roles.includes('approve')) return false;
  try {
    await sessionAsking(runtime, caller, id);
    await runtime.deny(id, { by: actorOf(caller), reason });
    return true;
  } catch (error) {
    if (codeOf(error) === 'request_conflict') return false;
    throw error;
  }
}

/** An assistant message comes back with the user's approvals, and is to be continued. */
async function takeApprovals(
  { runtime, executions }: Services,
  caller: Caller,
  message: Message,
  attributes: Attributes,
): Promise<Reply> {
  const bookmark = Bookmark.safeParse(message.metadata).data;
  if (!bookmark) throw invalid("keep the last message's metadata as it was sent.");
  const turn = await ownExecution(runtime, caller, bookmark.executionId);
  checkUnchanged((await runtime.session(turn.rootId)).attributes, attributes);
  const open = new Set<string>((await runtime.waiting(turn.sessionId)).map(({ id }) => id));
  const answers = message.parts.flatMap(({ state, approval }) =>
    state === 'approval-responded' && approval ? [approval] : [],
  );
  // Denials go first, so that none is lost behind an approval that is refused.
  answers.sort((one, other) => Number(one.approved) - Number(other.approved));
  for (const { id, approved, reason } of answers) {
    if (open.has(id)) {
      requireRole(caller, ['approve']);
      if (approved) await runtime.approve(id, approverOf(caller));
      else await runtime.deny(id, { by: actorOf(caller), reason });
    } else if (approved || !(await deniedUnlisted(runtime, caller, id, reason))) continue;
    await executions.answered(approved ? 'approve' : 'deny', turn.rootId);
  }
  return { turn, after: bookmark.sequence, continued: message };
}

/** Stores what a chat's last message says. */
export function take(
  services: Services,
  caller: Caller,
  request: ChatRequest,
  attributes: Attributes,
): Promise<Reply> {
  const message = request.messages.at(-1);
  if (message?.role === 'user') return takeMessage(services, caller, request, message, attributes);
  if (message?.role === 'assistant')
    return takeApprovals(services, actingAs(caller, ['approve']), message, attributes);
  throw invalid('the last one must be from the user or the assistant.');
}
