import { AsyncLocalStorage } from 'node:async_hooks';
import type { HandlerContext } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';

interface Running {
  readonly call: HandlerContext;
  /** The places of this call, and of the guarded calls around it. What a tool leaves behind has none. */
  places: readonly string[];
}

const running = new AsyncLocalStorage<Running>();

/** Within a guarded tool: the call's context, with its `idempotencyKey` and `attributes`. */
export function currentCall(): HandlerContext {
  const call = running.getStore()?.call;
  if (call) return call;
  throw new TollgateError('tool_not_guarded', 'currentCall() works only within a guarded tool.');
}

/** Whether this code is run by a guarded tool in that place. */
export const isRunningIn = (place: string): boolean =>
  running.getStore()?.places.includes(place) ?? false;

export async function runAs(
  call: HandlerContext,
  place: string,
  work: () => unknown,
): Promise<unknown> {
  const store = { call, places: [...(running.getStore()?.places ?? []), place] };
  try {
    return await running.run(store, work);
  } finally {
    store.places = [];
  }
}
