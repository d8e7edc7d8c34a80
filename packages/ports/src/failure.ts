import { TollgateError } from '@tollgate/types';
import { recogniseCopies } from '@tollgate/types/internal';

/** The broad reason that a port failed. */
export type FailureKind =
  | 'invalid'
  | 'not_found'
  | 'forbidden'
  | 'conflict'
  | 'rate_limited'
  | 'timeout'
  | 'canceled'
  | 'unavailable'
  | 'protocol';

/** Whether the failed operation took effect. */
export type CommitDisposition = 'not_committed' | 'committed' | 'unknown';

interface FailureDetails {
  readonly kind: FailureKind;
  readonly code: string;
  /** May reach a model, a journal or a terminal, so it holds no secret. */
  readonly message: string;
  readonly commit: CommitDisposition;
  /** Whether the same operation may succeed later. Defaults to false. */
  readonly retryable?: boolean;
  readonly cause?: unknown;
}

/** The one way in which a port fails. */
export class PortFailure extends TollgateError {
  static {
    recogniseCopies(this, 'PortFailure', (value) => value instanceof TollgateError);
  }

  override readonly name: string = 'PortFailure';
  readonly kind: FailureKind;
  readonly commit: CommitDisposition;
  readonly retryable: boolean;

  constructor({ kind, code, message, commit, retryable = false, cause }: FailureDetails) {
    super(code, message, cause === undefined ? undefined : { cause });
    this.kind = kind;
    this.commit = commit;
    this.retryable = retryable;
  }
}

/** A failure that changed nothing. */
export const refusal = (kind: FailureKind, code: string, message: string): PortFailure =>
  new PortFailure({ kind, code, message, commit: 'not_committed' });

/** A refusal because of what someone else holds or has written. Nothing was committed. */
export const conflict = (code: string, message: string, retryable = false): PortFailure =>
  new PortFailure({ kind: 'conflict', code, message, retryable, commit: 'not_committed' });

/** A brief claim is soon over, so the failure that it causes is `retryable`. */
export function sessionBusy(sessionId: string, isBrief: boolean): PortFailure {
  const message = `Another run is working on session ${sessionId}; wait for it to end, or cancel it.`;
  return conflict('session_busy', message, isBrief);
}

/** The failure of a write whose claim has ended or was taken over. */
export function claimLost(sessionId: string): PortFailure {
  const message = `This run no longer holds session ${sessionId}; resume the session to go on.`;
  return conflict('claim_lost', message);
}

/** A database's driver would cut or refuse text at a NUL, and replace half a surrogate pair. */
export function assertStorable(text: string): void {
  if (text.isWellFormed() && !text.includes('\0')) return;
  const message = 'Text with a raw NUL or a lone surrogate cannot be stored; escape it as JSON.';
  throw refusal('invalid', 'text_not_storable', message);
}
