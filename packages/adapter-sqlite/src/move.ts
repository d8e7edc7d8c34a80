import { setTimeout as sleep } from 'node:timers/promises';
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import type { Journal } from '@tollgate/ports';
import type { SessionId } from '@tollgate/types';
import { storageFailure } from './failures.ts';
import { isGone } from './holder.ts';
import { sqliteJournal } from './journal.ts';
import { MARK_ALL } from './marks.ts';
import { openFile, withWriteLock } from './open.ts';
import { trustKeysOf } from './signing-key.ts';

/** Longer than a heartbeat, so a claim that stays as it is for so long has no live holder. */
const CLAIM_WATCH_MS = 2000;
const TABLES = ['events', 'inbox', 'sessions', 'blobs'];

/** Why sessions were not moved: one is being run, or the other journal has its id. */
export type Hindrance = 'running' | 'id_taken';

/** The claims whose holders may be alive, each as a text that a heartbeat changes. */
function claimsIn(connection: DatabaseSyncInstance): Map<string, string> {
  const claims = connection.prepare('SELECT * FROM source.claims').all() as {
    session_id: string;
    holder: string;
  }[];
  const alive = claims.filter(({ holder }) => !isGone(holder));
  return new Map(alive.map((claim) => [claim.session_id, JSON.stringify(claim)]));
}

/** In a write: moves each group that can go whole. */
function moveGroups(
  connection: DatabaseSyncInstance,
  groups: readonly (readonly string[])[],
  isRunning: (sessionId: string) => boolean,
): (Hindrance | undefined)[] {
  const isInTarget = connection.prepare('SELECT 1 FROM main.sessions WHERE session_id = ?');
  const hasOwnRecords = connection.prepare(
    `SELECT sequence, hash FROM source.events WHERE session_id = :id
     EXCEPT SELECT sequence, hash FROM main.events WHERE session_id = :id`,
  );
  const copies = TABLES.map((table) =>
    connection.prepare(
      `INSERT OR IGNORE INTO main.${table} SELECT * FROM source.${table} WHERE session_id = ?`,
    ),
  );
  const removals = [...TABLES, 'claims', 'outbox', 'outbox_sessions'].map((table) =>
    connection.prepare(`DELETE FROM source.${table} WHERE session_id = ?`),
  );
  // A key that the target knows already stays as it is there. In the source, its session is gone.
  // Its charges stay there, since the id of a total means nothing under another journal's secret.
  const keyMoves = [
    'INSERT OR IGNORE INTO main.call_keys SELECT * FROM source.call_keys WHERE session_id = ?',
    'UPDATE source.call_keys SET session_id = NULL WHERE session_id = ?',
    'UPDATE source.charges SET session_id = NULL WHERE session_id = ?',
  ].map((sql) => connection.prepare(sql));
  const mark = connection.prepare(`${MARK_ALL} AND session_id = ?`);
  // After a crash, this has the source's next question remove the session's entries.
  const markInSource = connection.prepare(
    'REPLACE INTO source.index_marks VALUES (?, hex(randomblob(8)), 1)',
  );
  return groups.map((ids) => {
    if (ids.some(isRunning)) return 'running';
    if (ids.some((id) => isInTarget.get(id) && hasOwnRecords.get({ id }))) return 'id_taken';
    for (const id of ids) {
      if (!isInTarget.get(id)) for (const copy of copies) copy.run(id);
      for (const removal of removals) removal.run(id);
      for (const keyMove of keyMoves) keyMove.run(id);
      mark.run(id);
      markInSource.run(id);
    }
    return undefined;
  });
}

/** Takes sessions that have gone out of the index, with their marks. */
async function unlist(journal: Journal, among: readonly SessionId[]): Promise<void> {
  for (let isDone = false; !isDone;) {
    const updates = [];
    for (const mark of await journal.index.marks({ among, limit: among.length })) {
      // Its id may have been given to a new session since.
      const { records } = await journal.read(mark.sessionId);
      if (records.length === 0) updates.push({ mark, remove: 'all', put: [] } as const);
    }
    isDone = await journal.index.write(updates);
  }
}

/** Leaves nothing of moved sessions in their old journal but their ids beside its log's leaves. */
async function removeTraces(path: string, sessionIds: readonly SessionId[]): Promise<void> {
  const journal = sqliteJournal(path);
  try {
    await unlist(journal, sessionIds);
    await journal.scrub();
  } finally {
    await journal.close();
  }
}

/**
 * Moves groups of sessions, unchanged, from one journal's file to another's, and says what hindered
 * each group, if anything. SQLite commits the target first, so a crash can leave a session in both
 * files and never in neither. Moving it again then only removes it from the source.
 */
export async function moveSessions(
  from: string,
  to: string,
  groups: readonly (readonly string[])[],
): Promise<(Hindrance | undefined)[]> {
  const source = openFile(from, (file) => file);
  source.connection.close();
  const target = openFile(to, (file) => file);
  const { connection } = target;
  try {
    connection.prepare('ATTACH ? AS source').run(source.path);
    connection.exec('PRAGMA source.synchronous = FULL; PRAGMA source.secure_delete = ON');
    const watched = claimsIn(connection);
    if (groups.flat().some((id) => watched.has(id))) await sleep(CLAIM_WATCH_MS);
    const hindrances = withWriteLock(connection, () => {
      trustKeysOf(source, target);
      // Nothing says whose a spent key was, so all go along.
      connection.exec(
        'INSERT OR IGNORE INTO main.call_keys SELECT * FROM source.call_keys WHERE session_id IS NULL',
      );
      const claims = claimsIn(connection);
      return moveGroups(connection, groups, (id) => {
        const claim = claims.get(id);
        return claim !== undefined && claim !== watched.get(id);
      });
    });
    const moved = groups.filter((_, place) => !hindrances[place]).flat() as SessionId[];
    if (moved.length > 0) await removeTraces(source.path, moved);
    return hindrances;
  } catch (error) {
    throw storageFailure(error, target.path);
  } finally {
    connection.close();
  }
}
