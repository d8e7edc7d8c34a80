import type { Spending, Usage } from '@tollgate/types';

export const NOTHING_SPENT: Spending = Object.freeze({
  steps: 0,
  toolCalls: 0,
  usage: Object.freeze({ inputTokens: 0, outputTokens: 0 }),
  cost: 0,
});

function addUsage(total: Usage, more: Usage): Usage {
  const sum = { ...total };
  for (const key of Object.keys(more) as (keyof Usage)[]) {
    if (more[key] !== undefined) sum[key] = (total[key] ?? 0) + more[key];
  }
  return sum;
}

export function addSpending(
  total: Spending,
  { steps = 0, toolCalls = 0, usage, cost = 0 }: Partial<Spending>,
): Spending {
  return {
    steps: total.steps + steps,
    toolCalls: total.toolCalls + toolCalls,
    usage: usage ? addUsage(total.usage, usage) : total.usage,
    cost: total.cost + cost,
  };
}
