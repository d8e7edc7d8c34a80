import type { CallFacts, Json, JsonObject } from '@tollgate/types';
import type { Recollection } from '@tollgate/types/internal';
import canonicalize from 'canonicalize';

/** A total that a decision needs: a limit's, for one value of its `per`, counted after `since`. */
export interface TotalAsked {
  readonly rule: string;
  readonly key: Json | undefined;
  readonly since: number;
}

/** What a policy can know of other calls than the one that it decides. */
export interface PolicyMemory {
  /** The session's newest successful call of one of these tools whose arguments include these. */
  last(
    tools: readonly string[],
    args: JsonObject,
  ): { readonly callId: string; readonly result: Json } | undefined;
  /** If there are other sessions whose calls count too: reads them, and gives a `last` over all. */
  readonly withKin?: () => Promise<PolicyMemory['last']>;
  /** Each total in billionths, without the call's own charge. */
  totals(
    asked: readonly TotalAsked[],
  ): Promise<readonly { readonly totalId: string; readonly sum: bigint }[]>;
}

/** What a policy is given for one call. */
export interface PolicyFacts extends CallFacts {
  /**
   * The result of the session's newest successful call of a tool, or of any of several, whose
   * arguments include these. It is parsed if it is JSON, and `null` if there is no such call.
   */
  readonly last: (tool: string | readonly string[], args?: JsonObject) => Json;
}

/** Gives `last` for one decision, and notes each distinct use of it in `recalled`. */
export function recallFrom(
  memory: Pick<PolicyMemory, 'last'> | undefined,
  recalled: Map<string | undefined, Recollection>,
): PolicyFacts['last'] {
  return (tool, args = {}) => {
    if (!memory) throw new Error('earlier calls are not known here');
    const tools = [tool].flat();
    const found = memory.last(tools, args);
    recalled.set(canonicalize([tools, args]), { tools, args, callId: found?.callId });
    return found?.result ?? null;
  };
}
