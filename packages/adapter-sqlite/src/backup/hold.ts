// What makes a copy safe to use as a journal. It has forgotten all that was done since it was taken.
import type { DatabaseSyncInstance } from '@photostructure/sqlite';
import type { Hold } from '@tollgate/types';

/** Only a backup has this table, and loses it when it is first opened as a journal. */
export const MARKER = 'backup';

/** More than a running journal counts between a look at its counters and the end of a restore. */
const HEADROOM = 1_000_000;

/** What the journal that is being replaced has handed out, and must never be handed out again. */
export interface Spent {
  readonly epoch: number;
  readonly revision: number;
  readonly origins: readonly string[];
}

interface LogRow {
  readonly revision: number;
  readonly checkpoint: string | null;
  readonly ended_origins: string;
  readonly epoch: number | null;
}

export function spentBy(connection: DatabaseSyncInstance): Spent {
  const query = `SELECT *, (SELECT seq FROM sqlite_sequence WHERE name = 'claims') AS epoch FROM log`;
  const { revision, checkpoint, ended_origins, epoch } = connection.prepare(query).get() as LogRow;
  const origins = [
    ...(JSON.parse(ended_origins) as string[]),
    ...(checkpoint?.split('\n', 1) ?? []),
  ];
  return { epoch: epoch ?? 0, revision, origins };
}

export const isBackup = (connection: DatabaseSyncInstance): boolean =>
  connection.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(MARKER) !== undefined;

function takenAtOf(connection: DatabaseSyncInstance): number | undefined {
  if (!isBackup(connection)) return undefined;
  return (connection.prepare(`SELECT taken_at FROM ${MARKER}`).get() as { taken_at: number })
    .taken_at;
}

/** Holds a journal that is about to be replaced. A hold that is in force stays as it is. */
export function holdForRestore(connection: DatabaseSyncInstance): void {
  const hold: Hold = { at: Date.now(), reason: 'The restore of a backup has been started.' };
  connection
    .prepare(
      `UPDATE log SET revision = revision + 1, hold = ?
       WHERE hold IS NULL OR hold ->> 'liftedAt' IS NOT NULL`,
    )
    .run(JSON.stringify(hold));
}

/**
 * In a write, on a migrated copy: sets a new hold and ends the log's origin. No claim, mark or
 * revision that a running process has read fits afterwards.
 */
export function holdRestored(connection: DatabaseSyncInstance, replaced?: Spent): void {
  const [at, own, takenAt] = [Date.now(), spentBy(connection), takenAtOf(connection)];
  const source =
    takenAt === undefined ? 'a copy' : `a backup of ${new Date(takenAt).toISOString()}`;
  const hold: Hold = { at, reason: `The store has been restored from ${source}.` };
  const origins = [...new Set([...own.origins, ...(replaced?.origins ?? [])])];
  // The time stands in for the counters of a journal that can no longer be read.
  const past = (counter: 'epoch' | 'revision'): number =>
    Math.max(own[counter], replaced?.[counter] ?? 0, at) + HEADROOM;
  connection
    .prepare('UPDATE log SET revision = ?, hold = ?, ended_origins = ?')
    .run(past('revision'), JSON.stringify(hold), JSON.stringify(origins));
  connection.exec(
    `DELETE FROM claims;
     DELETE FROM sqlite_sequence WHERE name = 'claims';
     INSERT INTO sqlite_sequence VALUES ('claims', ${past('epoch')});
     UPDATE index_marks SET ticket = hex(randomblob(8));
     DROP TABLE IF EXISTS ${MARKER}`,
  );
}
