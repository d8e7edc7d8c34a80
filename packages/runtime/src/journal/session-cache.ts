import type { Journal, JournalRecord } from '@tollgate/ports';
import type { Verifier } from '@tollgate/ports/internal';
import type { RuntimeEvent, SessionId } from '@tollgate/types';
import { LRUCache } from 'lru-cache';
import { fold } from '../state/fold.ts';
import { SessionState } from '../state/state.ts';

const MAX_CACHED_SESSIONS = 256;
const MAX_CACHED_CHARACTERS = 16 * 1024 * 1024;

/** A session as far as this process has verified it. Its last record vouches for all of it. */
export interface VerifiedSession {
  readonly sessionId: SessionId;
  readonly events: readonly RuntimeEvent[];
  readonly tail: JournalRecord | undefined;
  /** That of its first commit, from which the salts of its leaves are made. */
  readonly firstSignature?: string;
  readonly inboxSequence: number;
  readonly characters: number;
  readonly verifier: Verifier;
  /** The fold of all its events. Readers share it, so nothing may change it. */
  shared?: SessionState;
  /** A fold of its first events that nobody else has. */
  spare?: SessionState;
}

export type SessionCache = LRUCache<SessionId, VerifiedSession>;

/** By journal, since many short-lived runners may share one. */
const caches = new WeakMap<Journal, SessionCache>();

export function cacheOf(journal: Journal): SessionCache {
  const cache: SessionCache =
    caches.get(journal) ??
    new LRUCache({
      max: MAX_CACHED_SESSIONS,
      maxSize: MAX_CACHED_CHARACTERS,
      sizeCalculation: ({ characters }) => characters,
    });
  caches.set(journal, cache);
  return cache;
}

export function noSession(sessionId: SessionId, verifier: Verifier): VerifiedSession {
  return { sessionId, verifier, events: [], tail: undefined, inboxSequence: 0, characters: 0 };
}

/** The session with more verified records. It takes the spare fold along. */
export function extended(
  session: VerifiedSession,
  events: readonly RuntimeEvent[],
  added: Pick<VerifiedSession, 'tail' | 'characters' | 'firstSignature'>,
): VerifiedSession {
  if (events.length === 0) return session;
  const { spare } = session;
  session.spare = undefined;
  return {
    ...session,
    events: session.events.concat(events),
    tail: added.tail,
    firstSignature: session.firstSignature ?? added.firstSignature,
    inboxSequence:
      events.findLast((event) => 'inboxSequence' in event)?.inboxSequence ?? session.inboxSequence,
    characters: session.characters + added.characters,
    shared: undefined,
    spare,
  };
}

/** A fold of the session that is the taker's own to advance. */
export function takeState(session: VerifiedSession): SessionState {
  const state = session.spare ?? new SessionState(session.sessionId);
  session.spare = undefined;
  for (const event of session.events.slice(state.length)) fold(state, event);
  return state;
}
