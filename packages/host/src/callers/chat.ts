// A chat's client sends its messages and answers again and again. The journal tells which are new.
import { randomUUID } from 'node:crypto';
import type { RunRequest } from '@tollgate/runtime';
import { addedAttributes } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import type { Attributes, RuntimeEvent, Submission, WaitingRequest } from '@tollgate/types';
import { codeOf, ifMissing } from '@tollgate/types/internal';
import { actingAs, actorOf, requireRole } from './caller.ts';
import type { Caller } from './caller.ts';
import { isFinished, ownExecution } from './execution.ts';
import type { Executions } from './executions.ts';
import { checkOwnOrNew } from './reach.ts';

/** The part of a turn that answers what a client has sent. */
export interface ChatTurn {
  readonly turn: Submission;
  /** The client has all up to this sequence. */
  readonly after: number;
}

interface Said extends Required<Pick<RunRequest, 'sessionId' | 'text' | 'attachments'>> {
  /** The same each time that this message is sent. */
  readonly key: string;
  readonly attributes: Attributes;
  /** How it is to be run again, if it has been run before. */
  readonly again?: 'regenerated' | 'edited';
}

interface Answered {
  readonly executionId: string;
  readonly attributes: Attributes;
  readonly answers: readonly {
    readonly id: string;
    readonly approved?: boolean;
    readonly reason?: string;
  }[];
}

function rewindOf(again: Said['again'], earlier: RuntimeEvent | undefined): RunRequest | undefined {
  if (!earlier || !again) return undefined;
  if (again === 'edited') return { lineage: { retriedFromTurnId: earlier.turnId } };
  const lineage = { regeneratedFromTurnId: earlier.turnId };
  return { lineage, text: undefined, attachments: undefined };
}

/** A user's message begins a turn, or steers the one that is open. */
export async function sayInChat(
  executions: Executions,
  caller: Caller,
  { key, again, ...message }: Said,
): Promise<ChatTurn> {
  const { runtime } = executions;
  const { sessionId, text, attachments, attributes } = message;
  const events = (await runtime.events(sessionId).catch(ifMissing)) ?? [];
  const latest = await runtime.status(sessionId).catch(ifMissing);
  // After the reads, so that it covers a session which a colleague has only just begun.
  const { recorded } = await checkOwnOrNew(runtime, caller, sessionId);
  // This throws if one has changed. A message that starts no turn would not be checked otherwise.
  addedAttributes(recorded?.attributes, attributes);
  const earlier = events.findLast(({ invocationId }) => invocationId?.startsWith(key));

  const sent = events.find((event) => 'idempotencyKey' in event && event.idempotencyKey === key);
  const rewind = rewindOf(again, earlier ?? sent);
  if (sent && again === 'edited') {
    const problem = 'messages: that one corrected a turn, and cannot be edited; send a new one.';
    throw new TollgateError('request_invalid', problem);
  }
  if (sent && !rewind) {
    const turn = await runtime.status(sessionId, sent.invocationId);
    return { turn, after: events.indexOf(sent) + 1 };
  }
  if (!earlier && !sent && latest && !isFinished(latest) && attachments.length === 0) {
    await runtime.steer(sessionId, { text, by: actorOf(caller), idempotencyKey: key });
    return { turn: latest, after: events.length };
  }
  const invocationId = rewind ? `${key}-${randomUUID()}` : key;
  return {
    turn: await executions.submit(caller, { ...message, ...rewind, invocationId, once: !rewind }),
    after: 0,
  };
}

/** Records a user's approvals and denials, and gives the turn that they belong to. */
export async function answerInChat(
  executions: Executions,
  user: Caller,
  { executionId, attributes, answers }: Answered,
): Promise<Submission> {
  const { runtime } = executions;
  const caller = actingAs(user, ['approve']);
  const turn = await ownExecution(runtime, caller, executionId);
  addedAttributes((await runtime.session(turn.rootId)).attributes, attributes);
  const open = new Set<string>((await runtime.waiting(turn.sessionId)).map(({ id }) => id));
  // Denials go first, so that none is lost behind an approval that is refused.
  const ordered = answers.toSorted((one, other) => Number(one.approved) - Number(other.approved));
  for (const { id, approved, reason } of ordered) {
    const deny = (): Promise<void> => executions.respond(caller, 'deny', id, { reason });
    if (open.has(id)) {
      requireRole(caller, ['approve']);
      await (approved ? executions.respond(caller, 'approve', id, {}) : deny());
    } else if (!approved && caller.roles.includes('approve')) {
      // A call that has all its approvals is in no list, and can be denied until it starts. A denial
      // that comes too late is no error: the turn's events say what happened.
      await deny().catch((error: unknown) => {
        if (codeOf(error) !== 'request_conflict') throw error;
      });
    }
  }
  return turn;
}

/**
 * A request as the user of a chat gets it. Its attributes stay with the application. They are told,
 * before they try, that an approval is not theirs to give.
 */
export function shownInChat({ id, isAlone }: Caller, open: WaitingRequest): WaitingRequest {
  const request = { ...open, attributes: undefined };
  if (isAlone || request.kind !== 'approval' || !request.requesters?.includes(id)) return request;
  const advice = 'You asked for this, so someone else must approve it.';
  return { ...request, reason: [request.reason, advice].filter(Boolean).join(' ') };
}
