import type { Random } from './random.ts';

const TOOLS = ['look', 'ask', 'pay', 'charge', 'ship', 'delegate'] as const;
const WRITE_FAULTS = ['fail', 'lose_reply', 'crash_before', 'crash_after'] as const;
const INTERRUPTIONS = ['steer', 'cancel', 'abort', 'freeze', 'kill', 'answer', 'compete'] as const;

type ToolName = (typeof TOOLS)[number];
export type Interruption = (typeof INTERRUPTIONS)[number];

/** What one seed is about. Each leaves features out, so that those which remain meet more often. */
export interface Scenario {
  readonly turns: number;
  /** How many responses have calls, in all sessions together. */
  readonly steps: number;
  readonly maxCallsInStep: number;
  readonly tools: readonly ToolName[];
  /** The amounts in calls, which decide how many people must approve. */
  readonly amounts: readonly number[];
  readonly writeFaults: readonly (typeof WRITE_FAULTS)[number][];
  readonly interruptions: readonly Interruption[];
  /** The most write faults and interruptions together, and the chance of each at a boundary. */
  readonly maxTroubles: number;
  readonly troubleChance: number;
  /** The chance that a tool's service, or the model, misbehaves. */
  readonly flakiness: number;
  readonly hasSmallWindow: boolean;
  readonly maxToolCalls: number | undefined;
  readonly policyChanges: boolean;
  readonly isImpatient: boolean;
}

export function scenarioOf(random: Random): Scenario {
  const someOf = <Value>(values: readonly Value[]): Value[] => [
    random.pick(values),
    ...values.filter(() => random.chance(0.4)),
  ];
  return {
    turns: random.pick([1, 1, 1, 2]),
    steps: random.pick([1, 1, 1, 2, 2, 3]),
    maxCallsInStep: random.between(1, 3),
    tools: [random.pick(['pay', 'charge', 'ship']), ...someOf(TOOLS)],
    amounts: random.pick([[10], [10], [10, 200], [200], [10, 200, 600, 950]]),
    writeFaults: someOf(WRITE_FAULTS),
    interruptions: someOf(INTERRUPTIONS),
    maxTroubles: random.between(1, 6),
    troubleChance: random.pick([0.05, 0.1, 0.2]),
    flakiness: random.pick([0, 0.2, 0.5]),
    hasSmallWindow: random.chance(0.15),
    maxToolCalls: random.chance(0.05) ? 2 : undefined,
    policyChanges: random.chance(0.1),
    isImpatient: random.chance(0.3),
  };
}
