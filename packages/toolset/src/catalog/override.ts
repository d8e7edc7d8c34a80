import { MAX_TIMER_MS } from '@tollgate/ports/internal';
import { Effect, Risk } from '@tollgate/types';
import { z } from 'zod';

/** What a user can say of a tool that someone else has defined. */
export const ToolOverride = z.strictObject({
  effect: Effect.exclude(['interact', 'delegate']).optional(),
  risk: Risk.optional(),
  recovery: z.enum(['rerun', 'settle']).optional(),
  repeatable: z.boolean().optional(),
  concurrency: z.enum(['parallel_read', 'serial']).optional(),
  untrusted: z.boolean().optional(),
  timeoutMs: z.number().positive().max(MAX_TIMER_MS).optional(),
  description: z.string().optional(),
});
