import { MAX_TIMER_MS } from '@tollgate/ports/internal';
import type { Budget, Ending, Failure } from '@tollgate/types';
import { DEFAULT_WINDOW_TOKENS } from '@tollgate/types/internal';
import { z } from 'zod';
import type { Turn } from '../state/turn.ts';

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

export const LimitsOption = z.strictObject({
  maxSteps: z.int().positive().default(50),
  maxToolCalls: z.int().nonnegative().optional(),
  maxTokens: z.int().positive().optional(),
  maxCost: z.number().positive().optional(),
  maxDurationMs: z.number().positive().max(MAX_TIMER_MS).optional(),
  maxDelegationDepth: z.int().nonnegative().default(3),
  maxParallelCalls: z.int().positive().default(16),
  contextWindowTokens: z.int().min(1000).default(DEFAULT_WINDOW_TOKENS),
});

const CLASSES = {
  maxSteps: 'step_budget_exhausted',
  maxToolCalls: 'tool_call_budget_exhausted',
  maxTokens: 'token_budget_exhausted',
  maxCost: 'cost_budget_exhausted',
  maxDurationMs: 'time_budget_exhausted',
} as const;

type Measure = keyof typeof CLASSES;

const MEASURES = Object.keys(CLASSES) as Measure[];
const BOUNDS = [...MEASURES, 'maxDelegationDepth'] as const;

function usedBy({ spent, activeMs }: Turn): Record<Measure, number> {
  return {
    maxSteps: spent.steps,
    maxToolCalls: spent.toolCalls,
    maxTokens: spent.usage.inputTokens + spent.usage.outputTokens,
    maxCost: spent.cost,
    maxDurationMs: activeMs,
  };
}

export function budgetFailure(measure: Measure): Failure {
  const message = `The turn reached its limit, ${measure}. Raise it and resume, or go on with a new message.`;
  return { class: CLASSES[measure], message, terminalStatus: 'failed' };
}

export const isOutOfBudget = (ending: Ending | undefined): boolean =>
  ending?.status === 'failed' && Object.values<string>(CLASSES).includes(ending.failure.class);

/** Why a turn may make no further model call, if it may not. */
export function exhaustion(turn: Turn, budget: Budget): Failure | undefined {
  const used = usedBy(turn);
  // A turn that has used its last tool call may still answer. It ends once it asks for another.
  const isSpent = (measure: Measure): boolean =>
    used[measure] >= (budget[measure] ?? Infinity) &&
    (measure !== 'maxToolCalls' || turn.overranToolCalls);
  const measure = MEASURES.find(isSpent);
  return measure && budgetFailure(measure);
}

/** What a turn has left, which is all that its child may draw on. */
export function remainder(turn: Turn, budget: Budget): Budget {
  const used = { ...usedBy(turn), maxDelegationDepth: 1 };
  const left: Budget = {};
  for (const bound of BOUNDS) {
    if (budget[bound] !== undefined) left[bound] = Math.max(0, budget[bound] - used[bound]);
  }
  return left;
}

/** The tightest of each bound. */
export function tightest(...budgets: readonly (Budget | undefined)[]): Budget {
  const tight: Budget = {};
  for (const bound of BOUNDS) {
    const least = Math.min(...budgets.map((budget) => budget?.[bound] ?? Infinity));
    if (least < Number.MAX_SAFE_INTEGER) tight[bound] = least;
  }
  return tight;
}
