// For callers that have no session of their own. Their calls go to one session until that is a day
// old or large, and then to the next, which carries on what a call must know of those before it.
import { createHmac } from 'node:crypto';
import { digestOf } from '@tollgate/toolset/internal';
import type { EventOf, SessionId } from '@tollgate/types';
import { LRUCache } from 'lru-cache';
import type { VerifiedSession } from '../journal/session-cache.ts';
import { sessionsUnder } from '../journal/session-store.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { Deeds } from '../state/deeds.ts';
import type { SessionState } from '../state/state.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
/** Small enough that the cache holds a session with those that it follows. */
const MAX_SESSION_CHARACTERS = 2 * 1024 * 1024;
const MAX_CARRIED_DEEDS = 1000;
/** As long as an approval lasts. */
const MAX_UNASKED_MS = 7 * DAY_MS;
const MAX_KNOWN_SERIES = 10_000;
const DIGITS = 6;

const sessionAt = (series: string, place: number): SessionId =>
  `${series}-${String(place).padStart(DIGITS, '0')}` as SessionId;

const placeOf = (sessionId: SessionId): number => Number(sessionId.slice(-DIGITS));

const dayOf = (time: number): number => Math.floor(time / DAY_MS);

const isClosed = ({ events: [first], characters }: VerifiedSession, now: number): boolean =>
  first !== undefined && (dayOf(first.time) < dayOf(now) || characters > MAX_SESSION_CHARACTERS);

/** Whether a session has an unknown outcome, or a call that its maker may yet come back for. */
function isUnfinished({ doubts, callsByIdentity, lastEvent }: SessionState, now: number): boolean {
  if (doubts.size > 0) return true;
  if (!lastEvent || now - lastEvent.time > MAX_UNASKED_MS) return false;
  return [...callsByIdentity.values()].flat().some(({ repliedAt }) => !repliedAt);
}

/** Finds the sessions of series. */
export class Series {
  readonly #store: SessionStore;
  readonly #lastUsed = new LRUCache<string, SessionId>({ max: MAX_KNOWN_SERIES });

  constructor(store: SessionStore) {
    this.#store = store;
  }

  /** What the ids of one caller's sessions begin with. Nobody can work it out, and begin one first. */
  async nameOf(series: string, whose: unknown): Promise<string> {
    const secret = await this.#store.journal.totals.secret();
    const mac = createHmac('sha256', secret).update(digestOf({ series, whose }));
    return `${series}-${mac.digest('hex').slice(0, 16)}`;
  }

  /** Where to look first. Only `current`, under that session's claim, can say that it is right. */
  async likely(series: string): Promise<SessionId> {
    return this.#lastUsed.get(series) ?? this.current(series);
  }

  /** The session that a new call goes to. */
  async current(series: string): Promise<SessionId> {
    const known = this.#lastUsed.get(series);
    const session = known && (await this.#store.load(known)).session;
    if (session?.tail && !isClosed(session, this.#store.now())) return session.sessionId;

    let last = sessionAt(series, 1);
    for await (const { sessionId } of sessionsUnder(this.#store.journal, `${series}-`))
      if (sessionId === sessionAt(series, placeOf(sessionId))) last = sessionId;
    const isOver = isClosed((await this.#store.load(last)).session, this.#store.now());
    const current = isOver ? sessionAt(series, placeOf(last) + 1) : last;
    this.#lastUsed.set(series, current);
    return current;
  }

  /** The earlier sessions that a call in this one must heed, and what to record if it is the first. */
  async before(
    series: string,
    state: SessionState,
  ): Promise<{ earlier: SessionState[]; follows?: EventOf<'call_opened'>['follows'] }> {
    const store = this.#store;
    if (state.origin) return { earlier: await store.followed(state) };
    const previous = await store.peek(sessionAt(series, placeOf(state.sessionId) - 1));
    if (!previous.origin) return { earlier: [] };

    const older = await store.followed(previous);
    const earlier = [...older.filter((one) => isUnfinished(one, store.now())), previous];
    const carried = new Deeds();
    for (const { deeds } of older.filter((one) => !earlier.includes(one)))
      // What a retry would take over holds arguments, which stay in their own session.
      for (const deed of deeds.byId.values()) carried.put({ ...deed, unsure: undefined });
    const deeds = [...carried.byId.values()].filter(({ stands }) => stands);
    const sessionIds = earlier.map(({ sessionId }) => sessionId);
    return { earlier, follows: { sessionIds, deeds: deeds.slice(-MAX_CARRIED_DEEDS) } };
  }
}
