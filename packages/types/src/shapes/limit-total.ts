import { z } from 'zod';
import { stored } from './parts.ts';

export const LimitTotal = z
  .object({
    id: z.string(),
    rule: z.string(),
    /** The value of the limit's `per`, while a session that was charged to it is kept. */
    key: stored().optional(),
    /** Set once no such session is kept. Only `id` then tells it from its limit's other totals. */
    isKeyLost: z.literal(true).optional(),
    total: z.number(),
    /** If the rule works it out for each call: as the latest charge had it. */
    max: z.number().optional(),
    within: z.string().optional(),
    timeZone: z.string().optional(),
    /** When its oldest charge stops counting, in Unix milliseconds. */
    freesAt: z.number().optional(),
  })
  .meta({ id: 'LimitTotal' });
/** One total of a limit, as it is now. */
export type LimitTotal = Readonly<z.infer<typeof LimitTotal>>;
