import type { CapabilityLease, Outcome } from '@tollgate/types';

export const LEASE_LIFETIME_MS = 60_000;

/** Lets whoever issued a lease keep count of what is done under it. */
interface LeaseWatcher {
  /** The call is about to start, unless this gives a reason why the lease no longer holds. */
  begin(): string | undefined;
  end(outcome: Outcome): void;
}

/** A lease and its state. Only the gate makes one, and a copy of its terms is worth nothing. */
export class Lease {
  readonly terms: CapabilityLease;
  readonly #watcher: LeaseWatcher | undefined;
  readonly #issuedAt = performance.now();
  #used = false;
  #revoked = false;

  constructor(terms: CapabilityLease, watcher?: LeaseWatcher) {
    this.terms = Object.freeze(terms);
    this.#watcher = watcher;
    Object.freeze(this);
  }

  get revoked(): boolean {
    return this.#revoked;
  }

  /** By either clock: the wall clock can be set back, and the monotonic one stops during sleep. */
  hasExpired(now: number): boolean {
    return now >= this.terms.expiresAt || performance.now() - this.#issuedAt >= LEASE_LIFETIME_MS;
  }

  /** Stops the call from starting or, if it has started, from using its services. */
  revoke(): void {
    this.#revoked = true;
  }

  /** Uses a lease up for a call, or says why it cannot be. */
  static redeem(
    lease: Lease,
    call: { readonly tool: string; readonly argsHash: string },
    now: number,
  ): string | undefined {
    if (!(lease instanceof Lease && #used in (lease as object)))
      return 'was not issued by the gate';
    if (lease.#revoked) return 'was revoked';
    if (lease.#used) return 'has been used';
    if (lease.terms.tool !== call.tool || lease.terms.argsHash !== call.argsHash)
      return 'is for another call';
    if (lease.hasExpired(now)) return 'has expired';
    lease.#used = true;
    return lease.#watcher?.begin();
  }

  /** Says what came of the call that redeemed a lease. */
  static conclude(lease: Lease, outcome: Outcome): void {
    lease.#watcher?.end(outcome);
  }
}
