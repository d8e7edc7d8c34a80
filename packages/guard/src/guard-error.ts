import type { CallReply } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { recogniseCopies } from '@tollgate/types/internal';

/** Why a guarded call has no result. Its message is written for the model. */
export class GuardError extends TollgateError {
  static {
    recogniseCopies(this, 'GuardError', (value) => value instanceof TollgateError);
  }

  override readonly name: string = 'GuardError';
  /** Missing if the call could not be put to the gate. */
  readonly reply: CallReply | undefined;

  constructor(code: string, message: string, more: ErrorOptions & { reply?: CallReply } = {}) {
    super(code, message, more);
    this.reply = more.reply;
  }
}
