import type { PolicyFunction, Rule } from '@tollgate/runtime';
import { ACTIONS, approversNeeded, EXPIRY_MS, WINDOW_MS } from '../rules.ts';
import type { Limit } from '../rules.ts';
import type { World } from './world.ts';

const MEASURES = {
  amounts: { sum: 'args.amount', within: `${WINDOW_MS / 1000}s` },
  calls: {},
  running: { within: 'running' },
};

/** What `approversNeeded` says, and the limits. Each version words its conditions in its own way. */
function rulesOf(limits: readonly Limit[], version: string, expiresIn?: string): Rule[] {
  const tool = [...ACTIONS];
  const from = (amount: number): string =>
    version === '1' ? `args.amount >= ${amount}` : `args.amount > ${amount - 1}`;
  return [
    { tool: '*', decision: 'allow' },
    { tool, when: from(100), decision: 'ask', expiresIn },
    { tool, when: from(500), decision: 'ask', approvers: 2 },
    { tool, when: from(900), decision: 'deny' },
    ...limits.map(({ name, decision, counts, isPerItem, max }) => ({
      name,
      tool,
      decision,
      limit: { ...MEASURES[counts], per: isPerItem ? 'args.item' : undefined, max },
    })),
  ];
}

/** A new process's policy: a function that takes its time, or rules, since only those have limits. */
export function policyOf(world: World): PolicyFunction | Rule[] {
  const { scenario, random, scheduler } = world;
  const version = scenario.policyChanges && !world.isCalm ? random.pick(['1', '2']) : '1';
  const expiresIn = scenario.expires ? `${EXPIRY_MS}ms` : undefined;
  if (scenario.limits.length > 0) return rulesOf(scenario.limits, version, expiresIn);
  return {
    version,
    async decide({ tool, args }) {
      if (random.chance(0.3)) await scheduler.sleep(world.latencyMs(), scheduler.current);
      const approvers = ACTIONS.has(tool)
        ? approversNeeded((args as { amount: number }).amount)
        : 0;
      if (approvers === 0) return 'allow';
      return approvers === Infinity ? 'deny' : { decision: 'ask', approvers, expiresIn };
    },
  };
}
