import { randomUUID } from 'node:crypto';
import type { Grants } from '@tollgate/adapter-infra/internal';
import type { SyncDatabase } from '@tollgate/adapter-sqlite/internal';

/** The rights that a caller has lent to one execution of a workload. */
export interface Delegation {
  readonly leaseId: string;
  readonly status: 'active' | 'expired' | 'revoked';
  readonly workload: string;
  readonly caller: string;
  readonly executionId: string;
  /** Capabilities, by the audience that honours them. */
  readonly grants: Readonly<Partial<Record<string, readonly string[]>>>;
  readonly revision: number;
  /** Unix milliseconds. */
  readonly createdAt: number;
  readonly expiresAtSeconds: number;
  readonly revokedBy: string | null;
}

/** Which delegations to list. */
export interface DelegationQuery {
  /** Adds those that have expired or been revoked. */
  readonly all?: boolean;
  readonly caller?: string;
  /** Defaults to no limit. */
  readonly limit?: number;
}

type Row = Omit<Delegation, 'status' | 'grants'> & { readonly grants: string };
type Terms = Pick<Delegation, 'workload' | 'caller' | 'executionId' | 'grants'>;

const SELECT = `SELECT id AS leaseId, workload, caller, execution_id AS executionId, grants, revision,
  created_at AS createdAt, expires_at_seconds AS expiresAtSeconds, revoked_by AS revokedBy
  FROM delegations`;

/** The leases. Nothing is cached, so a revocation by another process holds at once. */
export class Delegations {
  readonly #database: SyncDatabase;
  readonly #now: () => number;

  constructor(database: SyncDatabase, now: () => number) {
    this.#database = database;
    this.#now = now;
  }

  find(leaseId: string): Delegation | undefined {
    return this.#select('id = ?', leaseId)[0];
  }

  ofExecution(workload: string, executionId: string): Delegation | undefined {
    return this.#select('workload = ? AND execution_id = ?', workload, executionId)[0];
  }

  /** Newest first. */
  list({ all = false, caller, limit = -1 }: DelegationQuery): Delegation[] {
    return this.#select(
      `(? OR (revoked_by IS NULL AND expires_at_seconds > ?)) AND caller = coalesce(?, caller)
       ORDER BY rowid DESC LIMIT ?`,
      Number(all),
      this.#now() / 1000,
      caller ?? null,
      limit,
    );
  }

  /** Gives the new lease's id. Its revision is 1. */
  add({ workload, caller, executionId, grants }: Terms, expiresAtSeconds: number): string {
    const leaseId = randomUUID();
    this.#database.change(
      'INSERT INTO delegations VALUES (?, ?, ?, ?, ?, 1, ?, ?, NULL)',
      ...[leaseId, workload, executionId, caller, JSON.stringify(grants)],
      ...[this.#now(), expiresAtSeconds],
    );
    return leaseId;
  }

  renew(leaseId: string, expiresAtSeconds: number): void {
    const sql =
      'UPDATE delegations SET revision = revision + 1, expires_at_seconds = ? WHERE id = ?';
    this.#database.change(sql, expiresAtSeconds, leaseId);
  }

  /** False if it had been revoked before. */
  revoke(leaseId: string, by: string): boolean {
    const sql = 'UPDATE delegations SET revoked_by = ? WHERE id = ? AND revoked_by IS NULL';
    return this.#database.change(sql, by, leaseId) > 0;
  }

  /** Notes the digest of a caller's token. True if they had another before. */
  changesToken(caller: string, digest: string): boolean {
    this.#database.change('INSERT OR IGNORE INTO caller_tokens VALUES (?, ?)', caller, digest);
    const sql = 'UPDATE caller_tokens SET digest = ? WHERE caller = ? AND digest <> ?';
    return this.#database.change(sql, digest, caller, digest) > 0;
  }

  #select(condition: string, ...values: (string | number | null)[]): Delegation[] {
    return this.#database.rows<Row>(`${SELECT} WHERE ${condition}`, ...values).map((row) => {
      const unlessRevoked = this.#now() < row.expiresAtSeconds * 1000 ? 'active' : 'expired';
      const status = row.revokedBy === null ? unlessRevoked : 'revoked';
      return { ...row, status, grants: JSON.parse(row.grants) as Grants };
    });
  }
}
