import type { RuntimeEvent } from '@tollgate/types';
import type { EventBody } from '@tollgate/types/internal';
import type { SessionState } from '../state/state.ts';

/** What a listener has of the writer of a claimed session. */
export interface ClaimedSession {
  readonly state: SessionState;
  readonly now: () => number;
  /** The events that it had when it was claimed. */
  readonly earlier: readonly RuntimeEvent[];
  readonly commits: { readonly durable: readonly RuntimeEvent[]; readonly isReleased: boolean };
  record(body: EventBody): RuntimeEvent;
}

/** Hears of each event once the state has it, but for the one that ends the claim. */
export interface Listener {
  hear(event: RuntimeEvent): void;
}
