import type {
  Approval,
  CallId,
  Deed,
  Doubt,
  Ending,
  EventId,
  EventOf,
  ExecutionId,
  InvocationId,
  Json,
  Outcome,
  Principal,
  Proposal,
  RequestId,
  RuntimeEvent,
  SessionId,
  Sighting,
  Speaker,
  Spending,
  ToolCallPart,
  ToolImageReference,
  TurnId,
} from '@tollgate/types';
import type { AttachmentReference, InboxEntry, TurnTerms } from '@tollgate/types/internal';
import { Deeds } from './deeds.ts';
import { historyOf } from './history.ts';
import type { History, HistoryMark } from './history.ts';

/** One user message and its work. */
export interface Turn {
  readonly turnId: TurnId;
  readonly invocationId: InvocationId;
  readonly branch: string | undefined;
  readonly terms: TurnTerms;
  /** Its latest run, and how that ended. */
  run?: EventOf<'run_started'>;
  /** Its latest execution on borrowed rights. Any ending but `waiting` gives them back. */
  borrowed?: {
    readonly executionId: ExecutionId;
    readonly lease: EventOf<'execution_leased'>['lease'];
    isReturned: boolean;
  };
  ended?: {
    readonly ending: Ending;
    readonly time: number;
    /** Whether an answer, a message or a cancel has come since. */
    hasNews?: true;
  };
  /** The last event that one of its runs wrote. */
  lastEventId: EventId;
  opening?: EventOf<'user_message'>;
  /** The files of the message that it answers. */
  attachments: readonly AttachmentReference[];
  /** The steering messages that followed the opening. */
  corrections: EventOf<'user_message'>[];
  /** Those besides its caller whose words it acts on. */
  speakers: readonly Speaker[];
  /** A response with no calls that nothing has followed yet. */
  answer?: EventOf<'model_response'>;
  lastText?: string;
  outputCorrections: number;
  cancelRequested: boolean;
  overranToolCalls: boolean;
  spent: Spending;
  readonly images: {
    readonly callId: CallId;
    readonly attempt: number;
    readonly reference: ToolImageReference;
  }[];
  /** Whether its tools may have saved images. After a crash there can be some that no event names. */
  mayHaveBlobs: boolean;
  /** Time spent running. Waiting, and being down, do not count. */
  activeMs: number;
  lastActiveAt: number;
  /** Where a retry, a regeneration and a branch go on from. */
  readonly marks: { beforeOpening?: HistoryMark; beforeAnswer?: HistoryMark; end?: HistoryMark };
}

/** A proposal that people have been asked about, and what they have said. */
interface PendingApproval {
  readonly requestId: RequestId;
  readonly proposal: Proposal;
  approvals: readonly Approval[];
}

/** What the model is told of a call. */
export interface CallResult {
  readonly eventId: EventId;
  readonly text: string;
  readonly isError: boolean;
  readonly images?: readonly ToolImageReference[];
  readonly seen?: Sighting;
}

/** One tool call. */
export interface Call {
  readonly part: ToolCallPart;
  readonly turn: Turn;
  /**
   * `pending`: it has certainly not happened, though it may have an intent that was found void.
   * `started`: it has an intent and no outcome. `done`: it has its result.
   */
  phase: 'pending' | 'started' | 'done';
  intent?: EventOf<'call_started'>;
  /** The process that wrote the intent. */
  holder?: string;
  /** The latest proposal for its present arguments. */
  proposal?: Proposal;
  approval?: PendingApproval;
  /** Its requests for approval that can be denied, answered or not, since it has not started. */
  deniable: readonly EventOf<'request_opened'>[];
  denial?: { readonly by: Principal; readonly reason?: string; readonly proposal: Proposal };
  /** Why its last approval was void. */
  lapsed?: string;
  /** What it has from the identical call that it retries. */
  retry?: NonNullable<Deed['unsure']>['retry'] & { readonly untrusted?: boolean };
  /** Its attempts to act, oldest first. The session's `deeds` say what is known of each now. */
  readonly deeds: Deed[];
  /** After a failure that proves nothing: what a person can settle, though nobody waits for that. */
  unproven?: EventOf<'request_opened'>;
  /** An approver's arguments. `consent` stays until it is carried into a new proposal. */
  edit?: {
    readonly arguments: string;
    readonly keptApart?: string;
    readonly by: Principal;
    consent?: Approval & { readonly shown: Proposal };
  };
  /** Its open request, of which there is at most one. */
  request?: EventOf<'request_opened'>;
  readonly answers: Json[];
  readonly observations: Json[];
  evidence?: Outcome;
  /** What a person found, after the call had ended with its outcome in doubt. */
  settlement?: string;
  result?: CallResult;
}

/** All that is known of a session. It is a function of the journal alone, and is never stored. */
export interface SessionState {
  readonly sessionId: SessionId;
  lastEvent?: RuntimeEvent;
  history: History;
  readonly turns: Map<TurnId, Turn>;
  /** The latest turn. */
  turn?: Turn;
  readonly calls: Map<CallId, Call>;
  /** The results that the model was shown only the ends of. */
  readonly wholeResults: Map<CallId, string>;
  /** Whether the model has been told to recall a result, of this session or of its source. */
  mayRecall: boolean;
  /** The latest response's calls, until all have results and those enter the history. */
  step: readonly Call[];
  unfinishedCalls: number;
  /** Every request ever opened. It is open while its call still points to it. */
  readonly requests: Map<RequestId, Call>;
  readonly doubts: Map<RequestId, Doubt>;
  readonly deeds: Deeds;
  /** The blobs that stay for as long as the session does. */
  readonly attachmentIds: Set<string>;
  tainted: boolean;
  /** Whether a model has been shown a mark in the place of a secret. */
  hasShownMark: boolean;
  /** Steering messages that the model has not seen, oldest first. */
  readonly steering: Map<EventId, { readonly text: string; readonly by?: Principal }>;
  /** The last word was a cancel or an abort, so waiting messages open no turn until another comes. */
  isHalted: boolean;
  /** The invocations that a cancel has named, other than the latest turn's. One may yet begin. */
  readonly cancelled: Set<InvocationId>;
  /** Settlements that the model has not been told of, oldest first. */
  settlements: string[];
  inboxSequence: number;
  readonly inboxByKey: Map<string, InboxEntry>;
  /** The keys of answers that were stored just as their request closed, and so had no effect. */
  readonly ignoredAnswers: Set<string>;
}

export function emptyState(sessionId: SessionId): SessionState {
  return {
    sessionId,
    history: historyOf([]),
    turns: new Map(),
    calls: new Map(),
    wholeResults: new Map(),
    mayRecall: false,
    step: [],
    unfinishedCalls: 0,
    requests: new Map(),
    doubts: new Map(),
    deeds: new Deeds(),
    attachmentIds: new Set(),
    tainted: false,
    hasShownMark: false,
    steering: new Map(),
    isHalted: false,
    cancelled: new Set(),
    settlements: [],
    inboxSequence: 0,
    inboxByKey: new Map(),
    ignoredAnswers: new Set(),
  };
}

/** Whether a run that ended so leaves its turn with nothing more to do. */
export function isFinal(ending: Ending | undefined): boolean {
  return ending?.status === 'completed' || (ending?.status === 'failed' && !ending.resumable);
}

/** The latest turn, unless it has finished. */
export function openTurn({ turn }: SessionState): Turn | undefined {
  return isFinal(turn?.ended?.ending) ? undefined : turn;
}

/** Whether a message is waiting that opens the next turn, once no turn is open. */
export function hasNextTurn({ steering, isHalted }: SessionState): boolean {
  return steering.size > 0 && !isHalted;
}

/** Whether a correction or a cancel is waiting, which makes every approval and question void. */
export function isOverruled(state: SessionState): boolean {
  return state.steering.size > 0 || openTurn(state)?.cancelRequested === true;
}

/** Stops on a journal that no run could have written. */
export function present<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`Broken invariant: there is no ${what}.`);
  return value;
}
