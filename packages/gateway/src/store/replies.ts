import { hash } from 'node:crypto';
import { MAX_LEASE_SECONDS } from '@tollgate/adapter-infra/internal';
import type { SyncDatabase } from '@tollgate/adapter-sqlite/internal';
import { conflict } from '../http/refusal.ts';

/** A request under an idempotency key. */
export interface Keyed {
  /** Whose key it is, so that nobody's key can touch another's. */
  readonly scope: string;
  readonly key: string;
  /** What must be the same for a request to count as a repeat. */
  readonly request: unknown;
}

const fingerprintOf = ({ request }: Keyed): string => hash('sha256', JSON.stringify(request));

/** The replies to keyed requests. A repeat gets the first reply, and does nothing. */
export class Replies {
  readonly #database: SyncDatabase;
  readonly #now: () => number;
  /** What the clock read when the monotonic one read zero. */
  readonly #origin: number;

  constructor(database: SyncDatabase, now: () => number) {
    this.#database = database;
    this.#now = now;
    this.#origin = now() - performance.now();
  }

  /** For work in the database: it and its reply are one transaction. */
  once<Reply>(keyed: Keyed, work: () => Reply): Reply {
    return this.#database.durably(() => {
      const earlier = this.#claim(keyed);
      return earlier === undefined ? this.#store(keyed, work()) : (earlier as Reply);
    });
  }

  /**
   * For work outside it. The key is on the disk first, with whatever `announce` writes, so work that
   * fails or is cut short is not begun again.
   */
  async atMostOnce<Reply>(
    keyed: Keyed,
    announce: () => void,
    work: () => Promise<Reply>,
  ): Promise<Reply> {
    const earlier = this.#database.durably(() => {
      const reply = this.#claim(keyed);
      if (reply === undefined) announce();
      return reply;
    });
    return earlier === undefined ? this.#store(keyed, await work()) : (earlier as Reply);
  }

  /** A key that is forgotten early lets its work be done again, so it must be old by both clocks. */
  forgetOld(): void {
    const keptSince = Math.min(...this.#times()) - MAX_LEASE_SECONDS * 1000;
    this.#database.change('DELETE FROM replies WHERE stored_at < ?', keptSince);
  }

  #times(): number[] {
    return [this.#now(), Math.round(this.#origin + performance.now())];
  }

  /** Takes the key, or gives the reply that it has had. */
  #claim(keyed: Keyed): unknown {
    const { scope, key } = keyed;
    const database = this.#database;
    const fingerprint = fingerprintOf(keyed);
    this.forgetOld();
    const [earlier] = database.rows<{ fingerprint: string; reply: string | null }>(
      'SELECT fingerprint, reply FROM replies WHERE scope = ? AND key = ?',
      scope,
      key,
    );
    if (!earlier) {
      database.change(
        'INSERT INTO replies VALUES (?, ?, ?, NULL, ?)',
        scope,
        key,
        fingerprint,
        Math.max(...this.#times()),
      );
      return undefined;
    }
    if (earlier.fingerprint !== fingerprint)
      throw conflict('This idempotency key has been used for another request.');
    if (earlier.reply === null)
      throw conflict('This request has been started before, and has no result to give.');
    return JSON.parse(earlier.reply);
  }

  #store<Reply>({ scope, key }: Keyed, reply: Reply): Reply {
    const sql = 'UPDATE replies SET reply = ? WHERE scope = ? AND key = ?';
    this.#database.change(sql, JSON.stringify(reply), scope, key);
    return reply;
  }
}
