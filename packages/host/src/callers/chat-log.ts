// A chat as its user knows it: messages, each with its reply. The journal is all that is kept, so a
// message's id is part of the key under which it is stored.
import { hash, randomUUID } from 'node:crypto';
import { isFinal } from '@tollgate/runtime/internal';
import type { EventOf, RuntimeEvent } from '@tollgate/types';

const ECHO = 'echo.';
const PLAIN_ID = /^[\w-]{1,64}$/;
/** Format 1 has only a hash of the id. */
const KEYED_ID = /^message\.([\w-]+)|^([\da-f]{24})(?:-|$)/;

const hashed = (id: string): string => hash('sha256', id).slice(0, 24);
const idIn = (key: string): string | undefined => KEYED_ID.exec(key)?.slice(1).find(Boolean);

/** The key of a message. It is the same each time that the message is sent. */
export const keyOf = (id: string): string => `message.${PLAIN_ID.test(id) ? id : hashed(id)}`;

/** A key for an edit of a message, or for another reply to it. */
export const newKeyOf = (id: string): string => `${keyOf(id)}.${randomUUID()}`;

/** The key of an answer whose words the chat has as an aside too. */
export const echoKeyOf = (key: string): string => ECHO + key;

/** A message, and the place in the journal from which on all is its reply. */
export interface Round {
  /** Of the invocation, the steering message or the answer that it began with. */
  readonly key: string;
  /** The turn that it is in. A message that the model has not read is in none yet. */
  readonly turnId?: string;
  readonly message?: {
    readonly id: string;
    readonly kind: 'opening' | 'steering' | 'answer';
    readonly text: string;
    readonly files: NonNullable<EventOf<'user_message'>['attachments']>;
    /** Its text files, which the journal has whole. */
    readonly quotes: NonNullable<EventOf<'user_message'>['quotes']>;
    /** False for what the application, or its staff, has told the agent. */
    readonly isUsers: boolean;
  };
}

function roundOf(
  key: string,
  kind: 'opening' | 'steering',
  { id, text, attachments: files = [], quotes = [] }: EventOf<'user_message' | 'steering_received'>,
): Round {
  const isUsers = key.startsWith('message.');
  return { key, message: { id: idIn(key) ?? id, kind, text, files, quotes, isUsers } };
}

/** Folds a session's events into its rounds. */
export class ChatLog {
  /** Those that stand. An edit or a regeneration drops its message's round, and all after it. */
  readonly rounds: Round[] = [];
  /** The messages that the model has yet to read, by the events that brought them. */
  readonly unread = new Map<string, Round>();
  /** Whether the latest turn has been told to stop. */
  isCancelled = false;
  /** The latest run that has ended. */
  endedRunId: string | undefined;
  #turn: EventOf<'turn_started'> | undefined;
  #hasEnded = false;
  /** A stop holds back the messages that came before it. */
  #isHalted = false;

  constructor(events: readonly RuntimeEvent[] = []) {
    for (const event of events) this.add(event);
  }

  get turnId(): string | undefined {
    return this.#turn?.turnId;
  }

  /** Whether a message has missed the latest turn, and will open the next. */
  get hasNextTurn(): boolean {
    return this.#hasEnded && this.unread.size > 0 && !this.#isHalted;
  }

  /** Whether a stop has held back a message that the model had yet to read. */
  get isHeldBack(): boolean {
    return this.unread.size > 0 && this.#isHalted;
  }

  get all(): Round[] {
    return [...this.rounds, ...this.unread.values()];
  }

  /** The round of the message to which a client has given this id. */
  find(id: string): Round | undefined {
    const ids: unknown[] = [id, hashed(id)];
    return this.all.findLast(({ message }) => ids.includes(message?.id));
  }

  /** Takes the next event, and gives the round that it begins, if it begins one. */
  add(event: RuntimeEvent): Round | undefined {
    const begun = this.#take(event);
    if (!begun) return undefined;
    const { rounds, turnId } = this;
    const id = begun.message?.id;
    const replaced = id ? rounds.findLastIndex(({ message }) => message?.id === id) : -1;
    if (replaced >= 0) rounds.length = replaced;
    rounds.push({ ...begun, turnId });
    return rounds.at(-1);
  }

  #take(event: RuntimeEvent): Round | undefined {
    switch (event.type) {
      case 'turn_started':
        return this.#beginTurn(event);
      case 'user_message':
        return this.#read(event);
      case 'request_answered':
        return this.#answer(event);
      case 'steering_received':
        this.unread.set(event.id, roundOf(event.idempotencyKey, 'steering', event));
        this.#isHalted = false;
        break;
      case 'cancel_requested':
        if (!event.cancels || event.cancels === this.#turn?.invocationId)
          this.isCancelled = this.#isHalted = true;
        break;
      case 'run_ended':
        this.#end(event);
        break;
      default:
    }
    return undefined;
  }

  #beginTurn(event: EventOf<'turn_started'>): Round | undefined {
    this.#turn = event;
    this.isCancelled = this.#isHalted = this.#hasEnded = false;
    if (!event.terms.lineage?.regeneratedFromTurnId) return undefined;
    const id = idIn(event.invocationId);
    const again = id ? this.rounds.findLast(({ message }) => message?.id === id) : undefined;
    return { key: event.invocationId, message: again?.message };
  }

  #end({ ending, runId }: EventOf<'run_ended'>): void {
    this.endedRunId = runId;
    this.#hasEnded = isFinal(ending);
    this.#isHalted ||= ending.status === 'failed' && ending.failure.terminalStatus === 'aborted';
  }

  #read(event: EventOf<'user_message'>): Round {
    const { steeringId, invocationId, id } = event;
    if (steeringId === undefined) return roundOf(invocationId, 'opening', event);
    const round = this.unread.get(steeringId) ?? roundOf(id, 'steering', event);
    this.unread.delete(steeringId);
    return round;
  }

  #answer(event: EventOf<'request_answered'>): Round | undefined {
    const { idempotencyKey: key, answer, by } = event;
    if (answer.kind !== 'reply' || by.id !== this.#turn?.terms.caller || key.startsWith(ECHO))
      return undefined;
    const text = typeof answer.value === 'string' ? answer.value : JSON.stringify(answer.value);
    const id = idIn(key) ?? event.id;
    return { key, message: { id, kind: 'answer', text, files: [], quotes: [], isUsers: true } };
  }
}
