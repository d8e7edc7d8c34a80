import type { Spending, Usage } from '@tollgate/types';

export const NOTHING_SPENT: Spending = Object.freeze({
  steps: 0,
  toolCalls: 0,
  usage: Object.freeze({ inputTokens: 0, outputTokens: 0 }),
  cost: 0,
});

function addUsage(total: Usage, { estimated, ...counts }: Usage): Usage {
  const sum = { ...total, ...(estimated && { estimated }) };
  for (const key of Object.keys(counts) as (keyof typeof counts)[]) {
    if (counts[key] !== undefined) sum[key] = (total[key] ?? 0) + counts[key];
  }
  return sum;
}

export function addSpending(
  total: Spending,
  { steps = 0, toolCalls = 0, usage, cost = 0, missingPrices = [] }: Partial<Spending>,
): Spending {
  const missing = [...new Set([...(total.missingPrices ?? []), ...missingPrices])];
  return {
    steps: total.steps + steps,
    toolCalls: total.toolCalls + toolCalls,
    usage: usage ? addUsage(total.usage, usage) : total.usage,
    cost: total.cost + cost,
    ...(missing.length > 0 && { missingPrices: missing }),
  };
}
