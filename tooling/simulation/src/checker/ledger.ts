import type { EventOf, Json, RuntimeEvent } from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';
import type { Owner } from '../time/scheduler.ts';

/** The promises that are checked. */
export type Promised =
  | 'decided_first'
  | 'approved'
  | 'never_twice'
  | 'corrections_first'
  | 'nothing_lost'
  | 'one_result'
  | 'truthful_result'
  | 'valid_request'
  | 'can_end'
  | 'verifies'
  | 'coded_errors';

export interface Violation {
  readonly broken: Promised;
  readonly detail: string;
}

export type Answered = Extract<InboxEntry, { type: 'request_answered' }>;

export interface SessionFacts {
  readonly id: string;
  parent?: SessionFacts;
  readonly events: RuntimeEvent[];
  /** Every entry that its inbox has accepted. */
  readonly sent: InboxEntry[];
  /** The turn that has begun and not finally ended, and whether a cancel was accepted since. */
  openTurn?: { isCancelled: boolean };
  /** By text, which is unique. */
  readonly corrections: Map<string, { deliveredAt?: number; wasSeen?: true }>;
  isCompacted?: true;
}

export interface CallFacts {
  readonly id: string;
  readonly session: SessionFacts;
  readonly tool: string;
  readonly modelArgs: Json;
  /** Places such as this one count the events stored in all sessions. */
  readonly madeAt: number;
  readonly intents: EventOf<'call_started'>[];
  readonly requests: RequestFacts[];
  /** The attempts whose handler has begun, and the process that ran each. */
  readonly begun: Map<number, { readonly owner: Owner; isOver: boolean }>;
  /** Whether the tool or a person has said, since the last intent, that it did not happen. */
  isCleared: boolean;
  idempotencyKey?: string;
  /** How often it has really changed the world. */
  effects: number;
  result?: 'success' | 'failure' | 'unknown' | 'rejected';
}

export interface RequestFacts {
  readonly opened: EventOf<'request_opened'>;
  readonly openedAt: number;
  /** How many intents its call had by then. */
  readonly intentsBefore: number;
  readonly call: CallFacts;
  /** The answers that the inbox has accepted. */
  readonly answers: Answered[];
  isVoid: boolean;
}

/**
 * The checker's own account, from what the store accepted and what the tools really did. It shares
 * no code with the runtime's fold, so that a mistake there cannot excuse itself.
 */
export class Ledger {
  readonly sessions = new Map<string, SessionFacts>();
  readonly sessionOfExecution = new Map<string, SessionFacts>();
  readonly calls = new Map<string, CallFacts>();
  readonly requests = new Map<string, RequestFacts>();
  readonly eventIds = new Set<string>();
  /** The first one. What follows it proves nothing. */
  violation: Violation | undefined;

  session(id: string): SessionFacts {
    const session = this.sessions.get(id) ?? { id, events: [], sent: [], corrections: new Map() };
    this.sessions.set(id, session);
    return session;
  }

  /** It never throws: the code under test would catch that. */
  fail(broken: Promised, detail: string): void {
    this.violation ??= { broken, detail };
  }

  expect(holds: boolean, broken: Promised, detail: string): void {
    if (!holds) this.fail(broken, detail);
  }
}

/** A session and all those above it. */
export function lineOf(session: SessionFacts): SessionFacts[] {
  return session.parent ? [session, ...lineOf(session.parent)] : [session];
}

export function isUnsettled({ opened, answers, isVoid }: RequestFacts): boolean {
  return opened.request.kind === 'unknown_outcome' && answers.length === 0 && !isVoid;
}
