// How a call stands to the limits that it counts toward.
import { amountOf } from '@tollgate/types/internal';
import type { LimitReading } from '@tollgate/types/internal';
import canonicalize from 'canonicalize';
import type { Draw, LimitSummary } from './limit.ts';
import type { PolicyMemory } from './memory.ts';
import { windowOf } from './window.ts';

/** A draw on a limit, by all of a call's matching commands. */
export interface Demand extends Draw {
  readonly limit: LimitSummary;
  /** The part of `amount` that is not for commands which only may match. */
  readonly sureAmount: bigint;
}

const greater = (one: bigint, other: bigint): bigint => (one > other ? one : other);

/** Several people's demands on one total are one, as strict as any of them. */
export function distinctDemands<One extends Demand>(demands: readonly One[]): readonly One[] {
  if (demands.length < 2) return demands;
  const byTotal = new Map<string | undefined, One>();
  for (const demand of demands) {
    const total = canonicalize([demand.limit.rule, demand.key]);
    const first = byTotal.get(total) ?? demand;
    byTotal.set(total, {
      ...first,
      amount: greater(first.amount, demand.amount),
      sureAmount: greater(first.sureAmount, demand.sureAmount),
      max: first.max < demand.max ? first.max : demand.max,
    });
  }
  return [...byTotal.values()];
}

/** One reading for each demand. It asks, whatever its rule says, if the call only may pass `max`. */
export async function readTotals(
  demands: readonly Demand[],
  memory: PolicyMemory,
  now: number,
): Promise<LimitReading[]> {
  const totals = await memory.totals(
    demands.map(({ limit, key }) => ({ rule: limit.rule, key, since: windowOf(limit, now).since })),
  );
  return demands.map(({ limit, key, amount, sureAmount, max }, index) => {
    const total = totals[index];
    if (!total) throw new Error('The memory gave fewer totals than it was asked for.');
    const { rule, decision, within, timeZone } = limit;
    const passes = (added: bigint): boolean => added > 0 && total.sum + added > max;
    const isCharged = demands.findIndex((one) => one.limit === limit) === index;
    return {
      rule,
      decision: passes(amount) && !passes(sureAmount) ? 'ask' : decision,
      key,
      totalId: total.totalId,
      amount: amountOf(amount),
      total: amountOf(total.sum),
      max: amountOf(max),
      over: passes(amount) ? amountOf(total.sum + amount - max) : undefined,
      within,
      timeZone,
      uncharged: isCharged ? undefined : true,
    };
  });
}
