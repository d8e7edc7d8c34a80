import type { CapabilityLease } from '@tollgate/types';

export const LEASE_LIFETIME_MS = 60_000;

/** A lease and its state. Only the gate makes one, and a copy of its terms is worth nothing. */
export class Lease {
  readonly terms: CapabilityLease;
  #used = false;
  #revoked = false;

  constructor(terms: CapabilityLease) {
    this.terms = Object.freeze(terms);
    Object.freeze(this);
  }

  get revoked(): boolean {
    return this.#revoked;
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
    if (now >= lease.terms.expiresAt) return 'has expired';
    lease.#used = true;
    return undefined;
  }
}
