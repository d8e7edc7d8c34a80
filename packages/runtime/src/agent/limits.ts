import { MAX_TIMER_MS } from '@tollgate/ports/internal';
import { DEFAULT_WINDOW_TOKENS, parseOption } from '@tollgate/types/internal';
import type { Budget } from '@tollgate/types';
import { z } from 'zod';

/**
 * Bounds on one turn, its resumed runs and its children. By default a turn has 50 steps and may
 * delegate 3 deep. `maxCost` is in the currency of `prices`, and `maxDurationMs` leaves out waiting.
 */
export interface Limits extends Readonly<Budget> {
  /** How many calls of one step may run at once. Defaults to 16. */
  readonly maxParallelCalls?: number;
  /** The model's context window. The history is compacted at 80% of it. Defaults to 128,000. */
  readonly contextWindowTokens?: number;
}

const LimitsOption = z.strictObject({
  maxSteps: z.int().positive().default(50),
  maxToolCalls: z.int().nonnegative().optional(),
  maxTokens: z.int().positive().optional(),
  maxCost: z.number().positive().optional(),
  maxDurationMs: z.number().positive().max(MAX_TIMER_MS).optional(),
  maxDelegationDepth: z.int().nonnegative().default(3),
  maxParallelCalls: z.int().positive().default(16),
  contextWindowTokens: z.int().min(1000).default(DEFAULT_WINDOW_TOKENS),
});

export type ResolvedLimits = Readonly<z.infer<typeof LimitsOption>>;

export function resolveLimits(limits: Limits, place: readonly PropertyKey[]): ResolvedLimits {
  return parseOption(LimitsOption, limits, 'options_invalid', place);
}
