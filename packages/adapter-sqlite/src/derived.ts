import type { IndexUpdate, JournalIndex, LogAppend, Outbox, ReceiptLog } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';
import type { Claims } from './claims.ts';
import type { Database } from './database.ts';
import { Entries } from './entries.ts';
import { orMend } from './failures.ts';
import { markAll } from './index-repair.ts';
import type { IndexRepair } from './index-repair.ts';
import { Leaves } from './leaves.ts';
import type { Marks } from './marks.ts';
import { openOutbox } from './outbox.ts';
import type { Sessions } from './sessions.ts';

/** What is derived from a journal's sessions, and a way to drop one's part within a larger write. */
export interface Derived {
  readonly index: JournalIndex;
  readonly log: ReceiptLog;
  readonly outbox: Outbox;
  /** False, with nothing changed, if the log has another revision. */
  readonly forget: (sessionId: SessionId, append?: LogAppend) => boolean;
}

interface Store {
  readonly database: Database;
  readonly sessions: Sessions;
  readonly claims: Claims;
  readonly marks: Marks;
  readonly repair: IndexRepair;
}

export function openDerived({ database, sessions, claims, marks, repair }: Store): Derived {
  // Prepared at their first use, so that damage to these tables stops no run.
  const prepared: { entries?: Entries; leaves?: Leaves } = {};
  const entries = (): Entries => (prepared.entries ??= new Entries(database));
  const leaves = (): Leaves => (prepared.leaves ??= new Leaves(database));
  const { outbox, inWrite } = openOutbox(database, repair.outbox);

  function write(updates: readonly IndexUpdate[], append?: LogAppend): boolean {
    const current = updates.map(({ mark }) => marks.find(mark.sessionId));
    if (updates.some(({ mark }, place) => current[place]?.ticket !== mark.ticket)) return false;
    if (append && !leaves().append(append)) return false;
    for (const [place, { mark, keepsMark, announcement }] of updates.entries()) {
      if (announcement) inWrite((tables) => tables.announce(mark.sessionId, announcement));
      if (keepsMark === true || current[place]?.changes !== mark.changes)
        marks.renew(mark.sessionId);
      else marks.remove(mark.sessionId);
    }
    entries().update(updates.map(({ mark, remove, put }) => ({ ...mark, remove, put })));
    return true;
  }

  function clear(): void {
    orMend(repair.all, () =>
      database.execute(
        `DELETE FROM index_entries;
         INSERT INTO index_terms (index_terms) VALUES ('delete-all');
         DELETE FROM index_marks`,
      ),
    );
    markAll(database);
  }

  return {
    index: {
      marks: (query) => database.read(() => marks.list(query)),
      countMarks: () => database.read(() => marks.count()),
      mark: (sessionIds) =>
        database.writeUnsynced(() => {
          for (const id of sessionIds) if (sessions.hasHadRecords(id)) sessions.mark(id);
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
      head: () =>
        database.read(() => {
          // Every action follows a reading of the hold, so none starts in a file that has been replaced.
          database.assertInPlace();
          return leaves().head();
        }),
      leaves: (start, end) => database.read(() => leaves().range(start, end)),
      about: (sessionId, callIds) => database.read(() => leaves().about(sessionId, callIds)),
      nodes: (ids) => database.snapshot(() => ids.map((id) => leaves().node(id))),
      setHold: (change) => database.write(() => leaves().setHold(change)),
    },
    outbox,
    forget(sessionId, append) {
      if (append && !leaves().append(append)) return false;
      leaves().forget(sessionId);
      inWrite((tables) => tables.forget(sessionId));
      orMend(repair.all, () => {
        marks.remove(sessionId);
        entries().update([{ sessionId, remove: 'all', put: [] }]);
        // FTS5 would otherwise leave its work, and so any damage, to the commit.
        database.execute(`INSERT INTO index_terms (index_terms) VALUES ('flush')`);
      });
      return true;
    },
  };
}
