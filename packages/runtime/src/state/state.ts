import { clip } from '@tollgate/toolset/internal';
import type {
  Attributes,
  CallId,
  Doubt,
  Ending,
  EventId,
  Inheritance,
  InvocationId,
  Principal,
  RequestId,
  RuntimeEvent,
  SessionId,
  SessionOrigin,
  TurnId,
} from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';
import { acts, callText } from './call.ts';
import type { Call } from './call.ts';
import { Deeds } from './deeds.ts';
import { historyOf } from './history.ts';
import type { History, HistoryEntry } from './history.ts';
import type { Turn } from './turn.ts';
import { outcomeText } from './wording.ts';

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

/** One line for each action that was started, so that a model which cannot see them is told. */
export function actionLines(calls: Iterable<Call>): string[] {
  return [...calls].filter(acts).map((call) => {
    const { id, phase, outcome } = call;
    const told = phase === 'done' && outcome ? outcomeText(outcome, id) : 'not finished';
    const ending = outcome?.status === 'success' ? 'succeeded' : clip(told, 200);
    return `- ${callText(call)}: ${ending}`;
  });
}

export function inheritanceOf({
  tainted,
  doubts,
  deeds,
  requests,
  hasShownMark,
}: SessionState): Inheritance {
  // Whoever inherits a doubt is told of the result with which it is settled.
  const mayBeTainted = [...doubts.keys()].some((id) => requests.get(id)?.intent?.untrusted);
  return {
    tainted: tainted || mayBeTainted,
    doubts: [...doubts.values()],
    deeds: deeds.all(),
    redacted: hasShownMark || undefined,
  };
}
