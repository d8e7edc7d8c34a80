import { z } from 'zod';
import { json } from './json.ts';

export const LimitReading = z.object({
  rule: z.string(),
  decision: z.enum(['ask', 'deny']),
  /** The value of the limit's `per`. */
  key: json.optional(),
  /** What the journal knows that total by. */
  totalId: z.string(),
  /** What this call adds, and what the others have. */
  amount: z.number(),
  total: z.number(),
  max: z.number(),
  /** By how much the two would pass `max`. The rule matches only if they would. */
  over: z.number().optional(),
  /** As the rule has them. */
  within: z.string().optional(),
  timeZone: z.string().optional(),
  /** It was read for someone else who spoke in the turn, and the call is charged to another total. */
  uncharged: z.literal(true).optional(),
});
/** How a call stands to one limit. */
export type LimitReading = z.infer<typeof LimitReading>;

export const Recollection = z.object({
  tools: z.array(z.string()).readonly(),
  args: json,
  /** The call whose result it gave. */
  callId: z.string().optional(),
});
/** One thing that a decision asked `last` for. */
export type Recollection = z.infer<typeof Recollection>;
