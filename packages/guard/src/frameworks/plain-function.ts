import type { CallReply, HandlerContext } from '@tollgate/runtime';
import type { Schema } from '@tollgate/toolset';
import { OptionError } from '@tollgate/types/internal';
import { checkScope } from '../options.ts';
import type { Scope } from '../options.ts';
import type { Gate } from './wrapping.ts';

/** Whose calls a function's are, and what checks their arguments. With no `input`, any object passes. */
export interface WrapOptions<Input> extends Omit<Scope, 'prompt'> {
  readonly input?: Input;
}

/** For one call. Each member of a scope takes the place of the one that was given to `wrap`. */
export interface CallOptions extends Omit<Scope, 'prompt'> {
  /** Says that the action is meant, and makes a retry with the same key the same call. */
  readonly idempotencyKey?: string;
  readonly abortSignal?: AbortSignal;
  /** Gets the reply of a call that has succeeded, with its `editedArgs` if an approver changed them. */
  readonly onReply?: (reply: CallReply) => void;
}

const ANY_OBJECT = { type: 'object' };

export function guardFunction(
  { known, calls }: Gate,
  name: string,
  run: (args: never, call: HandlerContext) => unknown,
  { input = ANY_OBJECT, ...usual }: WrapOptions<Schema>,
): (args: unknown, options?: CallOptions) => Promise<unknown> {
  if (typeof (run as unknown) !== 'function')
    throw new OptionError(
      'tool_invalid',
      ['tools'],
      "give wrap the tool's name, then its function.",
    );
  checkScope(usual);
  const [{ tool }] = known.add([{ name, schema: input }] as const);
  return async (args, { idempotencyKey, abortSignal, onReply, ...own } = {}) => {
    const result = await calls.make(
      { tool, args, scope: checkScope({ ...usual, ...own }), idempotencyKey, abortSignal },
      (checked, call) => run(checked as never, call),
    );
    if (result.kind !== 'value') throw result.error;
    onReply?.(result.reply);
    return result.value;
  };
}
