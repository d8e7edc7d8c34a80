import type { IndexUpdate, JournalIndex, LogAppend, ReceiptLog } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';
import type { Claims } from './claims.ts';
import type { Database } from './database.ts';
import { Entries } from './entries.ts';
import { Leaves } from './leaves.ts';
import { MARK_ALL } from './marks.ts';
import type { Marks } from './marks.ts';
import type { Sessions } from './sessions.ts';

/** What is derived from a journal's sessions, and a way to drop one's part within a larger write. */
export interface Derived {
  readonly index: JournalIndex;
  readonly log: ReceiptLog;
  /** False, with nothing changed, if the log has another revision. */
  readonly forget: (sessionId: SessionId, append?: LogAppend) => boolean;
}

interface Store {
  readonly database: Database;
  readonly sessions: Sessions;
  readonly claims: Claims;
  readonly marks: Marks;
}

export function openDerived({ database, sessions, claims, marks }: Store): Derived {
  // Prepared at their first use, so that damage to these tables stops no run.
  const prepared: { entries?: Entries; leaves?: Leaves } = {};
  const entries = (): Entries => (prepared.entries ??= new Entries(database));
  const leaves = (): Leaves => (prepared.leaves ??= new Leaves(database));

  function write(updates: readonly IndexUpdate[], append?: LogAppend): boolean {
    const current = updates.map(({ mark }) => marks.find(mark.sessionId));
    if (updates.some(({ mark }, place) => current[place]?.ticket !== mark.ticket)) return false;
    if (append && !leaves().append(append)) return false;
    for (const [place, { mark, keepsMark }] of updates.entries()) {
      if (keepsMark === true || current[place]?.changes !== mark.changes)
        marks.renew(mark.sessionId);
      else marks.remove(mark.sessionId);
    }
    entries().update(updates.map(({ mark, remove, put }) => ({ ...mark, remove, put })));
    return true;
  }

  function clear(): void {
    database.prepare('DELETE FROM index_entries').run();
    database.prepare(`INSERT INTO index_terms (index_terms) VALUES ('delete-all')`).run();
    database.prepare('DELETE FROM index_marks').run();
    database.prepare(MARK_ALL).run();
  }

  return {
    index: {
      marks: (query) => database.read(() => marks.list(query)),
      countMarks: () => database.read(() => marks.count()),
      mark: (sessionIds) =>
        database.writeUnsynced(() => {
          for (const id of sessionIds) if (sessions.head(id).sequence > 0) marks.change(id);
        }),
      get: (sessionId, key) => database.read(() => entries().get(sessionId, key)),
      find: (query) =>
        database.snapshot(() =>
          entries()
            .find(query)
            .map((entry) => ({ ...entry, held: claims.isHeld(entry.sessionId) })),
        ),
      count: (query) => database.read(() => entries().count(query)),
      write: (updates, append) => database.write(() => write(updates, append)),
      clear: () => database.write(clear),
    },
    log: {
      head: () => database.read(() => leaves().head()),
      leaves: (start, end) => database.read(() => leaves().range(start, end)),
      about: (sessionId, callIds) => database.read(() => leaves().about(sessionId, callIds)),
      nodes: (ids) => database.snapshot(() => ids.map((id) => leaves().node(id))),
      setHold: (change) => database.write(() => leaves().setHold(change)),
    },
    forget(sessionId, append) {
      if (append && !leaves().append(append)) return false;
      leaves().forget(sessionId);
      marks.remove(sessionId);
      entries().update([{ sessionId, remove: 'all', put: [] }]);
      return true;
    },
  };
}
