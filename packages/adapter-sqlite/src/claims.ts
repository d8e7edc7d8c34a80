import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { claimLost, sessionBusy } from '@tollgate/ports/internal';
import type { SessionId } from '@tollgate/types';
import type { Database } from './database.ts';
import { isDamage, orMend } from './failures.ts';
import { isGone, ownHolder } from './holder.ts';
import { abandonTables } from './orphans.ts';

const HEARTBEAT_MS = 1000;
/** A holder that has not renewed for so long is silent, and a rival starts to watch it. */
const SILENT_AFTER_MS = 3000;
/** The watch is longer than a beat. Its looks are counted, so a pause of the rival adds nothing. */
const WATCH_LOOKS = 12;
const LOOK_INTERVAL_MS = 100;

/** The machine's monotonic clock, which its processes share and nobody can set. */
const machineTimeMs = (): number => Number(process.hrtime.bigint() / 1_000_000n);

type ClaimRow = [epoch: number, holder: string, brief: number, renewedAt: number];

/** Who may write each session. One heartbeat renews all the claims that this journal keeps. */
export class Claims {
  readonly #database: Database;
  readonly #sql;
  readonly #kept = new Set<number>();
  #heartbeat: NodeJS.Timeout | undefined;

  /** An empty table ends every claim, as takeovers would. SQLite counts the epochs elsewhere. */
  readonly #replaceTable = (): void => {
    const definition = `SELECT sql FROM sqlite_schema WHERE name = 'claims'`;
    const [sql] = this.#database.prepare<[string]>(definition).get() as [string];
    abandonTables(this.#database, 'claims');
    this.#database.execute(sql);
  };

  constructor(database: Database) {
    this.#database = database;
    this.#sql = {
      find: database.prepare<ClaimRow>(
        'SELECT epoch, holder, brief, renewed_at FROM claims WHERE session_id = ?',
      ),
      exists: database.prepare<[1]>('SELECT 1 FROM claims WHERE epoch = ?'),
      take: database.prepare<[epoch: number]>(
        `REPLACE INTO claims (session_id, holder, brief, renewed_at) VALUES (?, ?, ?, ?)
         RETURNING epoch`,
      ),
      renew: database.prepare(
        'UPDATE claims SET renewed_at = ? WHERE epoch IN (SELECT value FROM json_each(?))',
      ),
      remove: database.prepare('DELETE FROM claims WHERE epoch = ?'),
    };
  }

  isHeld(sessionId: SessionId): boolean {
    try {
      const row = this.#sql.find.get(sessionId);
      return row !== undefined && this.#isLive(row);
    } catch (error) {
      // The next claim replaces the table, which ends this one.
      if (isDamage(error)) return false;
      throw error;
    }
  }

  /**
   * Takes the session unless a live holder has it, and calls `onTaken` with the new epoch in the same
   * write. A silent holder is watched first, since it may have had no chance to renew: the file was
   * locked, or the machine slept. Its stamp may also be another clock's, as after a reboot.
   *
   * This waits for no sync. Only a crash of the machine can lose the claim, and hand its epoch out
   * again. All who share the file are on that machine, so no holder is left to use the epoch. Nor
   * has one acted under it: an action follows a synced append, which makes the claim durable too.
   */
  async take<Taken>(
    sessionId: SessionId,
    brief: boolean,
    onTaken: (epoch: number) => Taken,
  ): Promise<Taken> {
    let watched: ClaimRow | undefined;
    // Not `retrying`: no look has failed, and each is compared with the last.
    for (let looks = 0; ; looks++) {
      const look = await this.#database.writeUnsynced(() => {
        const row = orMend(this.#replaceTable, () => this.#sql.find.get(sessionId));
        if (row && !isGone(row[1])) {
          const hasChanged = watched !== undefined && !isDeepStrictEqual(row, watched);
          if (hasChanged || this.#isLive(row)) throw sessionBusy(sessionId, row[2] === 1);
          if (looks < WATCH_LOOKS) return { silent: row };
        }
        const taken = orMend(this.#replaceTable, () =>
          this.#sql.take.get(sessionId, ownHolder(), Number(brief), machineTimeMs()),
        );
        if (!taken) throw new Error('SQLite returned no epoch for a new claim');
        return { taken: onTaken(taken[0]) };
      });
      if (!look.silent) return look.taken;
      watched = look.silent;
      await sleep(LOOK_INTERVAL_MS);
    }
  }

  /** In a write: the fence. Expiry alone ends no claim; only a takeover removes its row. */
  assertCurrent(sessionId: SessionId, epoch: number): void {
    if (!this.#sql.exists.get(epoch)) throw claimLost(sessionId);
  }

  /** In a write: frees the session, unless a newer claim has it. */
  remove(epoch: number): void {
    this.#sql.remove.run(epoch);
  }

  /** In a write: frees every session that this journal keeps. */
  removeKept(): void {
    for (const epoch of this.#kept) this.remove(epoch);
  }

  /** Renews a claim from now on. */
  keep(epoch: number): void {
    this.#kept.add(epoch);
    this.#heartbeat ??= setInterval(() => this.#renew(), HEARTBEAT_MS).unref();
  }

  isKept(epoch: number): boolean {
    return this.#kept.has(epoch);
  }

  /** Stops renewing a claim, so that it expires even if its row could not be removed. */
  forget(epoch: number): void {
    this.#kept.delete(epoch);
  }

  /** Stops renewing all claims. */
  stop(): void {
    this.#kept.clear();
    clearInterval(this.#heartbeat);
    this.#heartbeat = undefined;
  }

  #isLive([epoch, holder, , renewedAt]: ClaimRow): boolean {
    if (this.#kept.has(epoch)) return true;
    const ageMs = machineTimeMs() - renewedAt;
    return ageMs >= 0 && ageMs < SILENT_AFTER_MS && !isGone(holder);
  }

  #renew(): void {
    if (this.#kept.size === 0) {
      this.stop();
      return;
    }
    const renew = (): unknown =>
      this.#sql.renew.run(machineTimeMs(), JSON.stringify([...this.#kept]));
    // A missed beat risks only a takeover, which the holder's next append reports.
    this.#database.writeUnsynced(renew).catch(() => undefined);
  }
}
