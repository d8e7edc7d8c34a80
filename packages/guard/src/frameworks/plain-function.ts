import type { CallReply, HandlerContext } from '@tollgate/runtime';
import type { Schema } from '@tollgate/toolset';
import { OptionError } from '@tollgate/types/internal';
import { checkScope } from '../options.ts';
import type { Scope } from '../options.ts';
import { unguardable } from './wrapping.ts';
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

/** A member that is `undefined` takes nothing away. A `sessionId` and a `series` replace each other. */
function overlaid(usual: Scope, own: Scope): Scope {
  const given = Object.entries(own).filter(([, value]) => value !== undefined);
  const { sessionId, series } = (own.sessionId ?? own.series) === undefined ? usual : own;
  return { ...usual, ...Object.fromEntries(given), sessionId, series };
}

export function guardFunction(
  { known, calls }: Gate,
  name: string,
  run: (args: never, call: HandlerContext) => unknown,
  options: WrapOptions<Schema>,
): (args: unknown, options?: CallOptions) => Promise<unknown> {
  if (typeof (run as unknown) !== 'function')
    throw new OptionError(
      'tool_invalid',
      ['tools'],
      "give wrap the tool's name, then its function.",
    );
  if (String(Reflect.get(run, Symbol.toStringTag)).endsWith('GeneratorFunction'))
    throw unguardable(name, 'it is a generator, which would act after its call has ended');
  if (typeof (options as unknown) === 'function') {
    const problem = 'must be an object. To vary it, give a scope with each call.';
    throw new OptionError('options_invalid', ['scope'], problem);
  }
  const { input = ANY_OBJECT, ...usual } = options;
  checkScope(usual);
  const [{ tool }] = known.add([{ name, schema: input }] as const);
  return async (args, { idempotencyKey, abortSignal, onReply, ...own } = {}) => {
    const result = await calls.make(
      { tool, args, scope: checkScope(overlaid(usual, own)), idempotencyKey, abortSignal },
      (checked, call) => run(checked as never, call),
    );
    if (result.kind !== 'value') throw result.error;
    onReply?.(result.reply);
    return result.value;
  };
}
