import type { Capability } from '@tollgate/ports';
import type { Footprint, Proposal, RejectionReason } from '@tollgate/types';
import type { ScriptCommands } from '../catalog/entry.ts';
import type { ValidCall } from './valid-call.ts';

/** A call that has passed the catalog, the schema and the capability's scopes. */
export interface PreparedCall {
  readonly kind: 'prepared';
  readonly valid: ValidCall;
  readonly footprint: Footprint;
  readonly script?: ScriptCommands;
  readonly serial: boolean;
  /** Narrowed to this call. */
  readonly capability: Capability;
}

/** Why a call will not start, in words that a model can act on. */
export interface Rejection {
  readonly kind: 'reject';
  readonly reason: RejectionReason;
  readonly message: string;
  /** Set if the call got as far as the policy. */
  readonly proposal?: Proposal;
}
