/** The session of every turn. */
export const ROOT_SESSION = 'root';

/** The tool that is meant to be called again and again. */
export const REPEATABLE = 'notify';

/** The tools that change the world. Only `charge` may be rerun, and only `ship` can reconcile. */
export const ACTIONS: ReadonlySet<string> = new Set(['pay', 'charge', 'ship', REPEATABLE]);

export const TOOL_TIMEOUT_MS = 1000;

export const LEASE_LIFETIME_MS = 60_000;

export const PAST_ANY_LEASE_MS = 70_000;

export const APPROVAL_LIFETIME_MS = 7 * 24 * 60 * 60 * 1000;

/** A request that expires does so while people make up their minds. */
export const EXPIRY_MS = 60;

/** The tool that a model is offered with an aside. */
export const WITHDRAW = 'withdraw_call';

/** The policy: how many people must approve an amount. No number is enough for the largest. */
export function approversNeeded(amount: number): number {
  if (amount < 100) return 0;
  if (amount < 500) return 1;
  return amount < 900 ? 2 : Infinity;
}

/** A rolling window outlasts one wait past a lease, and not two. */
export const WINDOW_MS = 120_000;

/** A store may drop a charge once it has another that was made this much later. */
export const KEPT_MS = WINDOW_MS + 60 * 60 * 1000;

/** A limit on all the actions together. */
export interface Limit {
  readonly name: string;
  readonly decision: 'ask' | 'deny';
  /** Amounts in a rolling window, calls for ever, or calls with no known outcome. */
  readonly counts: 'amounts' | 'calls' | 'running';
  readonly isPerItem: boolean;
  readonly max: number;
}
