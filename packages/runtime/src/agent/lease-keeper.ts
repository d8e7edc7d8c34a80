import { PortFailure } from '@tollgate/ports';
import type { DelegationLease, ExecutionScope, ExecutionSessionFactory } from '@tollgate/ports';
import type { Credential, ExecutionId } from '@tollgate/types';
import type { Operations } from './operations.ts';

const MIN_RENEWAL_WAIT_MS = 250;
const MAX_RENEWAL_WAIT_MS = 24 * 60 * 60 * 1000;

/** A lease that never expires lends nothing, so it is neither stored, renewed nor shared. */
const expires = (lease: DelegationLease): boolean =>
  lease.expiresAtSeconds < Number.MAX_SAFE_INTEGER;

/** Establishes, renews and revokes the lease of one execution. */
export class LeaseKeeper {
  readonly #factory: ExecutionSessionFactory;
  readonly #operations: Operations;
  readonly #onBorrowed: ((lease: DelegationLease) => void) | undefined;
  #held: DelegationLease | undefined;

  /** `onBorrowed` hears of each lease that expires, and of each renewal. */
  constructor(
    factory: ExecutionSessionFactory,
    operations: Operations,
    onBorrowed?: (lease: DelegationLease) => void,
  ) {
    this.#factory = factory;
    this.#operations = operations;
    this.#onBorrowed = onBorrowed;
  }

  async establish(scope: ExecutionScope, credential?: Credential): Promise<DelegationLease> {
    return this.#hold(
      await this.#factory.establishDelegation(this.#operations.begin(), scope, credential),
    );
  }

  async renew(lease: DelegationLease): Promise<DelegationLease> {
    return this.#hold(await this.#factory.renewDelegation(this.#operations.aftermath(), lease));
  }

  /** Renews at half of what is left while the work goes on. No renewal outlives the work. */
  async during<Value>(work: () => Promise<Value>): Promise<Value> {
    let timer: NodeJS.Timeout | undefined;
    let renewing: Promise<void> | undefined;
    let isOver = false;
    const schedule = (): void => {
      const lease = this.#held;
      if (isOver || !lease || !expires(lease)) return;
      const leftMs = lease.expiresAtSeconds * 1000 - this.#operations.now();
      const waitMs = Math.min(Math.max(leftMs / 2, MIN_RENEWAL_WAIT_MS), MAX_RENEWAL_WAIT_MS);
      const renew = (): void => {
        renewing = this.renew(lease).then(schedule, (error: unknown) => {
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

  /** Gives back what it holds. With `keepsBorrowed`, a lease that expires is left for whoever goes on. */
  async release(keepsBorrowed = false): Promise<void> {
    if (this.#held && !(keepsBorrowed && expires(this.#held)))
      await this.revoke({ lease: this.#held });
  }

  /** A lease that cannot be revoked runs out by itself, which is no reason to fail. */
  async revoke({
    lease,
    executionId,
  }: {
    lease: DelegationLease;
    executionId?: ExecutionId;
  }): Promise<void> {
    await this.#factory
      .revokeDelegation(this.#operations.aftermath(executionId), lease)
      .catch(() => undefined);
  }

  #hold({ leaseRef, expiresAtSeconds, revision }: DelegationLease): DelegationLease {
    const lease = (this.#held = { leaseRef, expiresAtSeconds, revision });
    if (expires(lease)) this.#onBorrowed?.(lease);
    return lease;
  }
}
