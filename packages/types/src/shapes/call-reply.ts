import { z } from 'zod';
import { CallId, SessionId } from '../ids.ts';
import { ToolImageReference } from '../media.ts';
import { list, stored } from './parts.ts';
import { WaitingRequest } from './waiting-request.ts';

export const CallReply = z
  .object({
    sessionId: SessionId,
    callId: CallId,
    /** `rejected`: it never started. After a `failure` it may have acted. */
    status: z.enum(['success', 'failure', 'rejected', 'waiting']),
    /** The tool's own value, unless `code` is `output_partial` or `output_redacted`. */
    output: stored().optional(),
    code: z.string().optional(),
    /** In words for an agent. While it is `waiting`, this says for what, and what to do. */
    message: z.string().optional(),
    /** What the tool gave as such in its `toolResult` or `toolFailure`. */
    details: stored().optional(),
    /** What it ran with, if an approver changed its arguments. */
    editedArgs: stored().optional(),
    /** `runtime.media` gives their bytes. */
    images: list(ToolImageReference).optional(),
    waiting: list(WaitingRequest.readonly()),
    /** Whether an earlier request had opened the call. */
    joined: z.boolean(),
  })
  .meta({ id: 'CallReply' });
/** Where a call stands. After `waiting`, make the same call again once a person has answered. */
export type CallReply = Readonly<z.infer<typeof CallReply>>;
