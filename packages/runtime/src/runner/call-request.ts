import { valueOf } from '@tollgate/toolset/internal';
import { SessionId } from '@tollgate/types';
import type { Attributes, CallId, Json, ToolImageReference, WaitingRequest } from '@tollgate/types';
import { AttributesOption, Name } from '@tollgate/types/internal';
import { z } from 'zod';
import { AuthorityOption } from '../call/fields.ts';
import type { Authority } from '../call/fields.ts';
import { describeRequest } from '../inbox/waiting.ts';
import type { Call } from '../state/call.ts';
import { answerable } from '../state/request.ts';

/** One use of a tool, with no model. */
export interface CallRequest {
  readonly tool: string;
  /** Defaults to `{}`. */
  readonly args?: unknown;
  /** Defaults to a new session. */
  readonly sessionId?: string;
  /** The same key from the same caller is the same call, in any session and any process. */
  readonly idempotencyKey?: string;
  readonly attributes?: Attributes;
  readonly authority?: Authority;
  readonly abortSignal?: AbortSignal;
}

export const CallRequestShape = z.strictObject({
  tool: Name,
  args: z.unknown().default({}),
  sessionId: SessionId.optional(),
  idempotencyKey: Name.optional(),
  attributes: AttributesOption.optional(),
  authority: AuthorityOption.optional(),
  abortSignal: z.instanceof(AbortSignal).optional(),
} satisfies Record<keyof CallRequest, z.ZodType>);

/** Where a call stands. After `waiting`, make the same call again once a person has answered. */
export interface CallReply {
  readonly sessionId: SessionId;
  readonly callId: CallId;
  /** `rejected`: it never started. After a `failure` it may have acted. */
  readonly status: 'success' | 'failure' | 'rejected' | 'waiting';
  /** The tool's own value, unless `code` is `output_partial` or `output_redacted`. */
  readonly output?: Json;
  readonly code?: string;
  readonly message?: string;
  /** What it ran with, if an approver changed its arguments. */
  readonly editedArgs?: Json;
  /** `runtime.media` gives their bytes. */
  readonly images?: readonly ToolImageReference[];
  readonly waiting: readonly WaitingRequest[];
  /** Whether an earlier request had opened the call. */
  readonly joined: boolean;
}

export function replyOf(call: Call, joined: boolean): CallReply {
  const { id: callId, opened, outcome, ended, edit, proposal } = call;
  const { sessionId } = opened;
  const request = answerable(call, false);
  const waiting = request ? [describeRequest(call, request, sessionId)] : [];
  const edited = edit && proposal && { editedArgs: proposal.facts.args };
  const reply = { sessionId, callId, waiting, joined, ...edited };
  if (call.phase !== 'done' || !outcome || outcome.status === 'unknown')
    return { ...reply, status: 'waiting' };
  if (outcome.status === 'failure') {
    const status = ended?.type === 'call_rejected' ? 'rejected' : 'failure';
    return { ...reply, status, code: outcome.code, message: outcome.error };
  }
  return {
    ...reply,
    status: 'success',
    output: valueOf(outcome),
    ...(outcome.redacted && { code: 'output_redacted' }),
    ...(outcome.partial && { code: 'output_partial' }),
    ...(outcome.followUp && { message: outcome.followUp }),
    ...(ended?.type === 'call_finished' && ended.images && { images: ended.images }),
  };
}
