import type { Json, JsonObject } from '@tollgate/types';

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
  /** Each total in billionths, without the call's own charge. */
  totals(
    asked: readonly TotalAsked[],
  ): Promise<readonly { readonly totalId: string; readonly sum: bigint }[]>;
}
