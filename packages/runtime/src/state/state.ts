import type {
  Attributes,
  CallId,
  Doubt,
  Ending,
  EventId,
  EventOf,
  ExecutionId,
  InvocationId,
  Principal,
  RequestId,
  RuntimeEvent,
  SessionId,
  SessionOrigin,
  Speaker,
  Spending,
  ToolImageReference,
  TurnId,
} from '@tollgate/types';
import type { AttachmentReference, InboxEntry, TurnTerms } from '@tollgate/types/internal';
import type { Call } from './call.ts';
import { Deeds } from './deeds.ts';
import { historyOf } from './history.ts';
import type { History, HistoryEntry, HistoryMark } from './history.ts';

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
  lastEvent: RuntimeEvent;
  /** The messages that have led to its calls. */
  said: readonly EventId[];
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

/** All that is known of a session. It is a function of the journal alone, and is never stored. */
export interface SessionState {
  readonly sessionId: SessionId;
  origin?: SessionOrigin;
  attributes?: Attributes;
  /** How many events it has, and the last one. */
  length: number;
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
  readonly results: Map<Call, HistoryEntry>;
  /** The direct calls that are open, and how many have ever started. */
  readonly direct: Set<Call>;
  directStarts: number;
  /** How many have ended whose arguments were kept apart, and need clearing away. */
  endedWithSecrets: number;
  /** The direct calls that a request can join. */
  readonly callsByKey: Map<string, Call>;
  readonly callsByIdentity: Map<string, readonly Call[]>;
  /** Every request ever opened. It is open while its call still points to it. */
  readonly requests: Map<RequestId, Call>;
  readonly doubts: Map<RequestId, Doubt>;
  readonly deeds: Deeds;
  /** The sessions that may know of more: the one that it branched from, and children that told it none. */
  readonly related: Set<SessionId>;
  /** The blobs that stay for as long as the session does. */
  readonly keptBlobs: Set<string>;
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
    length: 0,
    history: historyOf([]),
    turns: new Map(),
    calls: new Map(),
    wholeResults: new Map(),
    mayRecall: false,
    step: [],
    results: new Map(),
    direct: new Set(),
    directStarts: 0,
    endedWithSecrets: 0,
    callsByKey: new Map(),
    callsByIdentity: new Map(),
    requests: new Map(),
    doubts: new Map(),
    deeds: new Deeds(),
    related: new Set(),
    keptBlobs: new Set(),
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

/** The turn that a call was made in. A direct call has none, unless a flow made it. */
export const turnOf = ({ turns }: SessionState, { opened }: Call): Turn | undefined =>
  opened.turnId && turns.get(opened.turnId);

/** The open calls of the latest turn: its model's, and those that its flow has made itself. */
export const openCallsOfTurn = ({ step, direct }: SessionState): Call[] =>
  [...step, ...direct].filter(({ phase, opened }) => phase !== 'done' && opened.turnId);

/** Whether a correction or a cancel is waiting, which makes a turn's approvals and questions void. */
export function isOverruled(state: SessionState): boolean {
  return state.steering.size > 0 || openTurn(state)?.cancelRequested === true;
}
