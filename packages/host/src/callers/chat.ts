// A chat's client sends its messages and answers again and again. The journal tells which are new.
import { hash } from 'node:crypto';
import type { RunRequest } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { Attributes, Submission, WaitingRequest } from '@tollgate/types';
import { codeOf } from '@tollgate/types/internal';
import { actingAs, actorOf, hasRole, requireRole } from './caller.ts';
import type { Caller } from './caller.ts';
import { ChatLog, echoKeyOf, keyOf, newKeyOf } from './chat-log.ts';
import type { Round } from './chat-log.ts';
import { ownChat, stopChat, untilStopped } from './chats.ts';
import type { Chat, ChatAddress } from './chats.ts';
import { isFinished, ownExecution } from './execution.ts';
import type { Executions } from './executions.ts';
import { checkAttributes } from './reach.ts';

/** Why a session takes no new turn. */
const OCCUPIED: readonly unknown[] = ['session_busy', 'session_waiting', 'session_interrupted'];

/** The part of a journal that answers what a client has sent. */
export interface ChatReply {
  /** Its round's. */
  readonly key: string;
  /** Set if it does not begin with its round, but goes on in a turn, past a sequence. */
  readonly rest?: { readonly turnId: string; readonly after: number };
}

/** A user's message. */
export interface Said extends Required<Pick<RunRequest, 'text' | 'attachments'>> {
  readonly id: string;
  /** How it is to be run again, if it has been run before. */
  readonly again?: 'regenerated' | 'edited';
}

/** One message on its way into a chat. */
interface Post {
  readonly executions: Executions;
  readonly caller: Caller;
  readonly chat: Chat;
  readonly attributes: Attributes;
  readonly content: Pick<Said, 'text' | 'attachments'>;
}

interface Answered {
  readonly executionId: string;
  readonly answers: readonly {
    readonly id: string;
    readonly approved?: boolean;
    readonly reason?: string;
  }[];
}

const isApproval = ({ kind }: WaitingRequest): boolean => kind === 'approval';

function ifOccupied(error: unknown): undefined {
  if (OCCUPIED.includes(codeOf(error))) return undefined;
  throw error;
}

function submit(post: Post, invocationId: string, request: RunRequest): Promise<Submission> {
  const { executions, caller, chat, attributes } = post;
  const { sessionId } = chat;
  return executions.submit(caller, { ...request, attributes, sessionId, invocationId });
}

async function sayAside(
  { executions, caller, chat: { sessionId }, content }: Post,
  key: string,
): Promise<ChatReply> {
  await executions.runtime.aside(sessionId, {
    ...content,
    by: actorOf(caller),
    idempotencyKey: key,
  });
  return { key };
}

/** A message answers the oldest open question, unless it has files, which an answer cannot carry. */
async function sayInTurn(post: Post, turn: Submission, key: string): Promise<ChatReply> {
  const { executions, caller, chat, content } = post;
  const { sessionId, sequence } = chat;
  const open = await executions.runtime.waiting(sessionId);
  const question = open.find(({ kind }) => kind === 'question');
  if (!question || content.attachments.length > 0) return sayAside(post, key);
  if (content.text.trim() === '')
    throw new TollgateError('request_invalid', 'text: must not be blank.');
  // It may be about a call that waits beside the question, which must not start before it is read.
  const aside = open.some(isApproval) && (await sayAside(post, key));
  const idempotencyKey = aside ? echoKeyOf(key) : key;
  await executions.respond(caller, 'answer', question.id, { value: content.text, idempotencyKey });
  return aside || { key, rest: { turnId: turn.turnId, after: sequence } };
}

/** A new message begins a turn, or goes to the one that is open. */
async function sayNew(post: Post, log: ChatLog, key: string): Promise<ChatReply> {
  const { latest } = post.chat;
  if (latest && !isFinished(latest)) {
    if (!log.isCancelled) return sayInTurn(post, latest, key);
    await untilStopped(post.executions.runtime, latest);
  }
  if (await submit(post, key, post.content).catch(ifOccupied)) return { key };
  // Another tab has been quicker, or a turn that failed has left calls open.
  return sayAside(post, key);
}

/** Goes back in a chat. What is open is cancelled only once the request has been found sound. */
async function rewind(post: Post, key: string, request: RunRequest): Promise<ChatReply> {
  const { executions, caller, chat } = post;
  const send = (): Promise<Submission> => submit(post, key, { ...request, once: false });
  if (!(await send().catch(ifOccupied))) {
    await stopChat(executions, caller, chat);
    await send();
  }
  return { key };
}

function isUnchanged({ message }: Round, { text, attachments }: Said): boolean {
  const digests = attachments.map(({ bytes }) => hash('sha256', bytes));
  return (
    message?.text === text && digests.join() === message.files.map((file) => file.sha256).join()
  );
}

/** A message that the chat has already: sent twice, edited, or to be replied to afresh. */
async function sayAgain(post: Post, log: ChatLog, round: Round, said: Said): Promise<ChatReply> {
  const { chat, content } = post;
  const { latest } = chat;
  const { turnId, message } = round;
  const same = { key: round.key };
  if (!said.again) {
    if (message?.text === said.text) return same;
    throw new TollgateError('invocation_conflict', 'Another message has that id. Use a new one.');
  }

  const isLive = latest && !isFinished(latest) && !log.isCancelled;
  const isLast = round === log.all.at(-1);
  const isEdit = said.again === 'edited';
  // This is also how a client tries again after a broken stream, which must not undo any work.
  if (isLive && isLast && (!isEdit || isUnchanged(round, said))) return same;
  const key = newKeyOf(message?.id ?? said.id);
  // An aside whose reply has failed is said again, since going back would cancel what waits.
  const isStalled = latest?.status === 'failed' && latest.waiting.some(isApproval);
  if (isStalled && message?.kind === 'steering' && isLast) return sayAside(post, key);
  if (!isEdit) {
    const lineage = { regeneratedFromTurnId: turnId ?? log.turnId };
    const reply = await rewind(post, key, { lineage });
    // The new turn begins by reading a message that was stopped unread.
    return turnId === undefined ? same : reply;
  }
  if (message?.kind === 'opening')
    return rewind(post, key, { ...content, lineage: { retriedFromTurnId: turnId } });
  // A turn cannot be cut in the middle, so the model gets the new words after the old.
  if (turnId === undefined || turnId === log.turnId) return sayNew(post, log, key);
  return rewind(post, key, { ...content, lineage: { branchOfTurnId: turnId } });
}

/** Stores a user's message, unless the chat has it already. Call `wake` next. */
export async function sayInChat(
  executions: Executions,
  caller: Caller,
  chat: Chat,
  { attributes, ...said }: Said & Pick<ChatAddress, 'attributes'>,
): Promise<ChatReply> {
  if (chat.latest) await checkAttributes(executions.runtime, caller, chat.sessionId);
  const { id, text, attachments } = said;
  const post = { executions, caller, chat, attributes, content: { text, attachments } };
  const log = new ChatLog(chat.events);
  const round = log.find(id);
  const isOwn = round?.message?.isUsers === true || hasRole(caller, 'run');
  return round && isOwn ? sayAgain(post, log, round, said) : sayNew(post, log, keyOf(id));
}

/** Records a user's approvals and denials, and gives the turn that they belong to. */
export async function answerInChat(
  executions: Executions,
  user: Caller,
  address: ChatAddress,
  { executionId, answers }: Answered,
): Promise<Submission> {
  const { runtime } = executions;
  const caller = actingAs(user, ['approve']);
  const { sessionId } = await ownChat(runtime, caller, address);
  const turn = await ownExecution(runtime, caller, executionId);
  if (turn.sessionId !== sessionId)
    throw new TollgateError('execution_not_found', 'That message is from another chat.');
  const open = new Set<string>((await runtime.waiting(sessionId)).map(({ id }) => id));
  // Denials go first, so that none is lost behind an approval that is refused.
  const ordered = answers.toSorted((one, other) => Number(one.approved) - Number(other.approved));
  for (const { id, approved, reason } of ordered) {
    const given = { reason: reason?.trim() ? reason : undefined };
    const respond = (): Promise<void> =>
      executions.respond(caller, approved ? 'approve' : 'deny', id, given);
    if (open.has(id)) {
      requireRole(caller, ['approve']);
      await respond();
    } else if (!approved && hasRole(caller, 'approve')) {
      // A call that has all its approvals is in no list, and can be denied until it starts. A denial
      // that comes too late is no error: the turn's events say what happened.
      await respond().catch((error: unknown) => {
        if (codeOf(error) !== 'request_conflict') throw error;
      });
    }
  }
  return turn;
}

/**
 * A request as a chat's user with `run` gets it. Its attributes stay with the application. They are
 * told, before they try, that an approval is not theirs to give.
 */
export function shownInChat({ id, isAlone }: Caller, open: WaitingRequest): WaitingRequest {
  const request = { ...open, attributes: undefined };
  if (isAlone || request.kind !== 'approval' || !request.requesters?.includes(id)) return request;
  const advice = 'You asked for this, so someone else must approve it.';
  return { ...request, reason: [request.reason, advice].filter(Boolean).join(' ') };
}
