import { PortFailure } from '@tollgate/ports';
import type { DelegationLease, ExecutionScope } from '@tollgate/ports';
import type { ExecutionId } from '@tollgate/types';
import type { Run } from '../runner/run.ts';

const MIN_RENEWAL_WAIT_MS = 250;
const MAX_RENEWAL_WAIT_MS = 24 * 60 * 60 * 1000;

/** A lease that never expires lends nothing, so it is neither stored, renewed nor shared. */
const expires = (lease: DelegationLease): boolean =>
  lease.expiresAtSeconds < Number.MAX_SAFE_INTEGER;

/** Establishes, renews and revokes the lease of one run's execution. */
export class LeaseKeeper {
  readonly #run: Run;
  /** What this run must give back. A subagent works under its parent's lease, and holds none. */
  #held: DelegationLease | undefined;

  constructor(run: Run) {
    this.#run = run;
  }

  /** The parent's lease, the one that an earlier run left for this execution, or a new one. */
  async acquire(scope: ExecutionScope): Promise<DelegationLease> {
    const run = this.#run;
    const { parent, turn, setup, request } = run;
    run.borrowedLease = parent?.run.borrowedLease;
    if (run.borrowedLease) return run.borrowedLease;

    // What is left of it may be short, and if it was revoked meanwhile, nothing must start.
    if (turn.borrowed?.executionId === run.executionId) return this.#renew(turn.borrowed.lease);

    await this.#revokeStored();
    const credential = request.authority?.credential;
    return this.#hold(
      await setup.sessionFactory.establishDelegation(run.operation(), scope, credential),
    );
  }

  /** Renews at half of what is left while the work goes on. No renewal outlives the work. */
  async during<Value>(work: () => Promise<Value>): Promise<Value> {
    let timer: NodeJS.Timeout | undefined;
    let renewing: Promise<void> | undefined;
    let isOver = false;
    const schedule = (): void => {
      const lease = this.#held;
      if (isOver || !lease || !expires(lease)) return;
      const leftMs = lease.expiresAtSeconds * 1000 - this.#run.setup.now();
      const waitMs = Math.min(Math.max(leftMs / 2, MIN_RENEWAL_WAIT_MS), MAX_RENEWAL_WAIT_MS);
      const renew = (): void => {
        renewing = this.#renew(lease).then(schedule, (error: unknown) => {
          // Once the lease is lost, the next use of a session fails, and that ends the run.
          const isRefused = error instanceof PortFailure && error.kind === 'forbidden';
          if (!isRefused && leftMs > 0) schedule();
        });
      };
      timer = setTimeout(renew, waitMs);
    };
    schedule();
    try {
      return await work();
    } finally {
      isOver = true;
      clearTimeout(timer);
      await renewing;
    }
  }

  /**
   * Revokes once the run has ended. A lease stays for a run that waits, and for one whose ending
   * could not be stored: another process may be going on under it.
   */
  async release(): Promise<void> {
    const run = this.#run;
    const held = this.#held;
    if (held && !expires(held)) await this.#revoke(held, run.executionId);
    else if (run.turn.ended && run.turn.ended.ending.status !== 'waiting')
      await this.#revokeStored();
  }

  async #renew(lease: DelegationLease): Promise<DelegationLease> {
    const run = this.#run;
    return this.#hold(await run.setup.sessionFactory.renewDelegation(run.aftermath(), lease));
  }

  #hold({ leaseRef, expiresAtSeconds, revision }: DelegationLease): DelegationLease {
    const lease = (this.#held = { leaseRef, expiresAtSeconds, revision });
    if (!expires(lease)) return lease;
    this.#run.borrowedLease = lease;
    this.#run.writer.record({ type: 'execution_leased', lease });
    return lease;
  }

  /** The journal's lease is this run's own, or that of an execution that it replaces or winds down. */
  async #revokeStored(): Promise<void> {
    const { borrowed } = this.#run.turn;
    if (borrowed) await this.#revoke(borrowed.lease, borrowed.executionId);
  }

  /** A lease that cannot be revoked runs out by itself, which is no reason to fail a run. */
  async #revoke(lease: DelegationLease, executionId: ExecutionId): Promise<void> {
    const run = this.#run;
    await run.setup.sessionFactory
      .revokeDelegation(run.aftermath(executionId), lease)
      .catch(() => undefined);
  }
}
