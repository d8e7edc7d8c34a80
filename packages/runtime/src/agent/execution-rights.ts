import { OperationContext, PortFailure } from '@tollgate/ports';
import type { DelegationLease, ExecutionScope, ExecutionSessionFactory } from '@tollgate/ports';
import type { Credential, ExecutionId, OperationId } from '@tollgate/types';

const AFTERMATH_TIMEOUT_MS = 10_000;
const NEVER_ABORTED = new AbortController().signal;
const MIN_RENEWAL_WAIT_MS = 250;
/** A lease that is over as it is given has its expiry on another clock, which says nothing here. */
const BLIND_RENEWAL_WAIT_MS = 10_000;
const MAX_RENEWAL_WAIT_MS = 24 * 60 * 60 * 1000;

/** A lease that never expires lends nothing, so it is neither stored, renewed nor shared. */
const expires = (lease: DelegationLease): boolean =>
  lease.expiresAtSeconds < Number.MAX_SAFE_INTEGER;

/** One execution's use of its ports: its lease, the signal that stops it, and its operations' ids. */
export class ExecutionRights {
  readonly executionId: ExecutionId;
  readonly signal: AbortSignal;
  /** Hears of each lease that expires, and of each renewal. */
  onBorrowed?: (lease: DelegationLease) => void;
  readonly #controller = new AbortController();
  readonly #factory: ExecutionSessionFactory;
  readonly #now: () => number;
  readonly #prefix: string;
  #operations = 0;
  #held: DelegationLease | undefined;

  /** An execution can span several runs. Each names its `part`, so that no two operations share an id. */
  constructor(factory: ExecutionSessionFactory, now: () => number, id: ExecutionId, part: string) {
    this.executionId = id;
    this.signal = this.#controller.signal;
    this.#factory = factory;
    this.#now = now;
    this.#prefix = `${id}.${part}`;
  }

  readonly stop = (): void => this.#controller.abort();

  readonly operation = (
    signal = this.signal,
    deadline = Infinity,
    executionId = this.executionId,
  ): OperationContext => {
    const operationId = `${this.#prefix}.${++this.#operations}` as OperationId;
    return new OperationContext({ operationId, executionId, deadline, signal, now: this.#now });
  };

  /** For work that must go on after the execution has been told to stop. */
  aftermath(executionId?: ExecutionId): OperationContext {
    return this.operation(NEVER_ABORTED, this.#now() + AFTERMATH_TIMEOUT_MS, executionId);
  }

  async establish(scope: ExecutionScope, credential?: Credential): Promise<DelegationLease> {
    return this.#hold(await this.#factory.establishDelegation(this.operation(), scope, credential));
  }

  async renew(lease: DelegationLease): Promise<DelegationLease> {
    return this.#hold(await this.#factory.renewDelegation(this.aftermath(), lease));
  }

  /** Renews at half of what is left while the work goes on. No renewal outlives the work. */
  async during<Value>(work: () => Promise<Value>): Promise<Value> {
    let timer: NodeJS.Timeout | undefined;
    let renewing: Promise<void> | undefined;
    let isOver = false;
    const schedule = (isFresh: boolean): void => {
      const lease = this.#held;
      if (isOver || !lease || !expires(lease)) return;
      const leftMs = lease.expiresAtSeconds * 1000 - this.#now();
      const leastMs = isFresh && leftMs <= 0 ? BLIND_RENEWAL_WAIT_MS : MIN_RENEWAL_WAIT_MS;
      const waitMs = Math.min(Math.max(leftMs / 2, leastMs), MAX_RENEWAL_WAIT_MS);
      const renew = (): void => {
        renewing = this.renew(lease).then(
          () => schedule(true),
          (error: unknown) => {
            // Once the lease is lost, the next use of a session fails, and that ends the run.
            const isRefused = error instanceof PortFailure && error.kind === 'forbidden';
            if (!isRefused && leftMs > 0) schedule(false);
          },
        );
      };
      timer = setTimeout(renew, waitMs);
    };
    schedule(true);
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
    if (this.#held && !(keepsBorrowed && expires(this.#held))) await this.revoke(this.#held);
  }

  /** A lease that cannot be revoked runs out by itself, which is no reason to fail. */
  async revoke(lease: DelegationLease, executionId?: ExecutionId): Promise<void> {
    await this.#factory.revokeDelegation(this.aftermath(executionId), lease).catch(() => undefined);
  }

  #hold({ leaseRef, expiresAtSeconds, revision }: DelegationLease): DelegationLease {
    const lease = (this.#held = { leaseRef, expiresAtSeconds, revision });
    if (expires(lease)) this.onBorrowed?.(lease);
    return lease;
  }
}
