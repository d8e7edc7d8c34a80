import type { Lineage, SessionId, TurnId } from '@tollgate/types';
import { entriesAt, markOf } from './history.ts';
import type { HistoryEntry } from './history.ts';
import type { SessionState } from './state.ts';
import type { Turn } from './turn.ts';

/** A turn that goes on from an earlier one, and not from the end. */
export interface Rewind {
  readonly kind: 'retry' | 'regenerate' | 'branch';
  readonly turnId: TurnId;
}

/** The rewinds that a lineage names. A valid request names at most one. */
export function rewindsOf(lineage: Lineage = {}): Rewind[] {
  const named = [
    ['retry', lineage.retriedFromTurnId],
    ['regenerate', lineage.regeneratedFromTurnId],
    ['branch', lineage.branchOfTurnId],
  ] as const;
  return named.flatMap(([kind, turnId]) => (turnId === undefined ? [] : [{ kind, turnId }]));
}

/**
 * What the model sees after a rewind. A retry goes back to before the turn's message. A
 * regeneration keeps the turn's work and drops only its answer. A branch keeps the whole turn.
 */
export function entriesAfter(
  kind: Rewind['kind'],
  { marks }: Turn,
  state: SessionState,
): HistoryEntry[] {
  const mark = { retry: marks.beforeOpening, regenerate: marks.beforeAnswer, branch: undefined }[
    kind
  ];
  return entriesAt(mark ?? marks.end ?? markOf(state.history));
}

/** The other sessions whose history this one has a copy of. */
export function sourcesOf({ sessionId, turns }: SessionState): SessionId[] {
  const sources = [...turns.values()].flatMap(({ terms: { lineage } }) =>
    rewindsOf(lineage).length > 0 ? (lineage?.parentSessionId ?? []) : [],
  );
  return [...new Set(sources)].filter((source) => source !== sessionId);
}
