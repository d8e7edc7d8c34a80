import type { SessionId } from '@tollgate/types';
import type {
  FoundEntry,
  IndexEntry,
  IndexPosition,
  IndexQuery,
  JournalIndex,
  Mark,
} from './journal-index.ts';
import { memoryOutbox } from './memory-outbox.ts';
import type { Outbox } from './outbox.ts';
import type { LogAppend, LogHead, PlacedLeaf, ReceiptLog } from './receipt-log.ts';

/** What the index needs to know of its journal's sessions. */
interface Sessions {
  /** Throws once the journal is closed. */
  checkOpen(): void;
  withRecords(): SessionId[];
  isHeld(sessionId: SessionId): boolean;
}

/** The index, the receipt log and the outbox of a journal in memory. */
export interface MemoryIndex {
  readonly index: JournalIndex;
  readonly log: ReceiptLog;
  readonly outbox: Outbox;
  markChanged(sessionId: SessionId): void;
  /** Does a deletion's part. False if the log has moved on. */
  forget(sessionId: SessionId, append?: LogAppend): boolean;
}

export const byBytes = (left: string, right: string): number =>
  Buffer.compare(Buffer.from(left), Buffer.from(right));

const byPosition = (left: IndexPosition, right: IndexPosition): number =>
  left.time - right.time ||
  byBytes(left.sessionId, right.sessionId) ||
  byBytes(left.key, right.key);

/** A query here reads every entry, which suits the small journals that live in memory. */
export function memoryIndex(sessions: Sessions): MemoryIndex {
  const marks = new Map<SessionId, Mark>();
  const entries = new Map<SessionId, Map<string, IndexEntry>>();
  const leaves: PlacedLeaf[] = [];
  const positions = new Map<SessionId, number[]>();
  const nodes = new Map<string, string>();
  const messages = memoryOutbox(() => sessions.checkOpen());
  let head: LogHead = { revision: 0, size: 0, edge: [], endedOrigins: [] };
  let tickets = 0;

  const whileOpen =
    <Args extends unknown[], Value>(work: (...args: Args) => Value) =>
    async (...args: Args): Promise<Value> => {
      sessions.checkOpen();
      return work(...args);
    };

  function markChanged(sessionId: SessionId): void {
    const { ticket = String(++tickets), changes = 0 } = marks.get(sessionId) ?? {};
    marks.set(sessionId, { sessionId, ticket, changes: changes + 1 });
  }

  function extend(append: LogAppend | undefined): boolean {
    if (!append) return true;
    if (append.revision !== head.revision) return false;
    for (const leaf of append.leaves) {
      const position = leaves.push({ ...leaf, position: leaves.length }) - 1;
      if (leaf.sessionId === undefined) continue;
      const own = positions.get(leaf.sessionId) ?? [];
      positions.set(leaf.sessionId, own);
      own.push(position);
    }
    for (const { level, index, hash } of append.nodes) nodes.set(`${level} ${index}`, hash);
    const { checkpoint, edge } = append;
    head = { ...head, revision: head.revision + 1, size: leaves.length, checkpoint, edge };
    return true;
  }

  function matching({ terms: groups, since = 0, until = Infinity }: IndexQuery): FoundEntry[] {
    return [...entries].flatMap(([sessionId, own]) =>
      [...own.values()]
        .filter(({ time }) => time >= since && time < until)
        .filter(({ terms }) => groups.every((group) => group.some((term) => terms.includes(term))))
        .map(({ key, time, body }) => ({
          ...{ sessionId, key, time, body },
          held: sessions.isHeld(sessionId),
        })),
    );
  }

  const leavesOf = (sessionId: SessionId): PlacedLeaf[] =>
    (positions.get(sessionId) ?? []).flatMap((position) => leaves[position] ?? []);

  const index: JournalIndex = {
    marks: whileOpen(({ among, after = '', limit }) =>
      (among ? among.flatMap((id) => marks.get(id) ?? []) : [...marks.values()])
        .filter(({ sessionId }) => byBytes(sessionId, after) > 0)
        .sort((left, right) => byBytes(left.sessionId, right.sessionId))
        .slice(0, limit),
    ),
    countMarks: whileOpen(() => marks.size),
    mark: whileOpen((sessionIds) => {
      const known = new Set(sessions.withRecords());
      sessionIds.filter((sessionId) => known.has(sessionId)).forEach(markChanged);
    }),
    get: whileOpen((sessionId, key) => entries.get(sessionId)?.get(key)),
    find: whileOpen(({ order, after, limit, ...query }) => {
      const direction = order === 'oldest' ? 1 : -1;
      return matching(query)
        .filter((entry) => !after || direction * byPosition(entry, after) > 0)
        .sort((left, right) => direction * byPosition(left, right))
        .slice(0, limit);
    }),
    count: whileOpen((query) => matching(query).length),
    write: whileOpen((updates, append) => {
      const isFirst = updates.every(
        ({ mark }) => marks.get(mark.sessionId)?.ticket === mark.ticket,
      );
      if (!isFirst || !extend(append)) return false;
      for (const { mark, keepsMark, remove, put, announcement } of updates) {
        const { sessionId } = mark;
        const own = (remove !== 'all' && entries.get(sessionId)) || new Map<string, IndexEntry>();
        if (remove !== 'all') for (const key of remove) own.delete(key);
        for (const entry of put) own.set(entry.key, entry);
        entries.set(sessionId, own);
        if (announcement) messages.announce(sessionId, announcement);
        const isBehind = keepsMark === true || marks.get(sessionId)?.changes !== mark.changes;
        marks.delete(sessionId);
        if (isBehind) markChanged(sessionId);
      }
      return true;
    }),
    clear: whileOpen(() => {
      entries.clear();
      marks.clear();
      sessions.withRecords().forEach(markChanged);
    }),
  };

  const log: ReceiptLog = {
    head: whileOpen(() => head),
    leaves: whileOpen((start, end) => leaves.slice(start, end)),
    about: whileOpen((sessionId, callIds) =>
      leavesOf(sessionId).filter(({ callId }) => !callIds || callIds.some((id) => id === callId)),
    ),
    nodes: whileOpen((ids) => ids.map(({ level, index: place }) => nodes.get(`${level} ${place}`))),
    setHold: whileOpen(({ revision, hold, endedOrigins }) => {
      if (revision !== head.revision) return false;
      head = { ...head, revision: revision + 1, hold, endedOrigins };
      return true;
    }),
  };

  function forget(sessionId: SessionId, append?: LogAppend): boolean {
    if (!extend(append)) return false;
    for (const { position, body } of leavesOf(sessionId)) leaves[position] = { position, body };
    for (const kept of [marks, entries, positions]) kept.delete(sessionId);
    messages.forget(sessionId);
    return true;
  }

  return { index, log, outbox: messages.outbox, markChanged, forget };
}
