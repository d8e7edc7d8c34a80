// What is said of a store as a whole.
import { z } from 'zod';
import { SessionId } from '../ids.ts';
import { list, openSet } from './parts.ts';

export const Hold = z
  .object({
    at: z.number(),
    reason: z.string(),
    /** Missing if the store was put on hold by a restore, or by a check. */
    by: z.string().optional(),
    liftedAt: z.number().optional(),
    liftedBy: z.string().optional(),
  })
  .meta({ id: 'Hold' });
/** A store may have forgotten what it did. Until this is lifted, every action asks a person. */
export type Hold = Readonly<z.infer<typeof Hold>>;

export const Erasure = z.object({
  /** Those that were deleted or, in a dry run, would be. */
  sessionIds: list(SessionId),
  /** Those that match and stay, such as one that is running, and what to do about each. */
  kept: list(z.object({ sessionId: SessionId, code: z.string(), message: z.string() }).readonly()),
});
/** What came of erasing sessions. It is complete if nothing is `kept`. */
export type Erasure = Readonly<z.infer<typeof Erasure>>;

const Finding = z.object({
  /** An open set. */
  code: z.string(),
  message: z.string(),
  sessionId: z.string().optional(),
  /** The place of a leaf in the receipt log, from 0. */
  position: z.number().optional(),
});

const Deletion = z.object({
  /** The commitment to the session's id, which its proofs open. */
  session: z.string(),
  reason: openSet(['erased', 'expired', 'deleted']),
  at: z.number(),
  position: z.number(),
});

export const StoreVerification = z.object({
  ok: z.boolean(),
  /** The first thousand. */
  problems: list(Finding.readonly()),
  /** How many sessions and leaves were checked. */
  sessions: z.number(),
  leaves: z.number(),
  /** How many sessions the log says were erased, have expired, or were otherwise deleted. */
  erased: z.number(),
  expired: z.number(),
  deleted: z.number(),
  /** The latest thousand of those. */
  deletions: list(Deletion.readonly()),
});
/** Whether a whole store is as its receipt log says. */
export type StoreVerification = Readonly<z.infer<typeof StoreVerification>>;
