import type { RequestId } from '@modelcontextprotocol/server';
import type { Authority, WaitingRequest } from '@tollgate/runtime';
import type { Attributes } from '@tollgate/types';

/** Whoever sent a request, and the way back to them. It is all that stdio and HTTP differ in. */
export interface Visitor {
  readonly authority: Authority & { readonly caller: string; readonly tenant: string };
  readonly attributes?: Attributes;
  /** Aborts once nothing more can be sent to them, though they may not have cancelled. */
  readonly gone?: AbortSignal;
  /** Whether they could approve this request by any other way. */
  mayApprove(request: WaitingRequest): boolean;
  answer(request: WaitingRequest, isApproved: boolean): Promise<void>;
  /** Hears that a call of theirs waits for a person. */
  onWaiting?(request: WaitingRequest): void;
  /** Hears that they have cancelled the request, which then gets no response. */
  onCancelled?(): void;
  /** Whether the response that is about to be sent gets written whole. */
  written(id: RequestId): Promise<boolean>;
  /** An error as they may be told of it. */
  explain(error: unknown): string;
}

export const isSameCaller = ({ authority: one }: Visitor, { authority: other }: Visitor): boolean =>
  one.caller === other.caller && one.tenant === other.tenant;
