import type { Random } from './random.ts';
import { ROOT_SESSION } from './rules.ts';
import type { Limit } from './rules.ts';

const TOOLS = ['look', 'ask', 'pay', 'charge', 'ship', 'notify', 'delegate'] as const;
const WRITE_FAULTS = ['fail', 'lose_reply', 'crash_before', 'crash_after'] as const;
const INTERRUPTIONS = [
  ...['steer', 'cancel', 'named_cancel', 'steer_and_cancel', 'abort', 'answer'],
  ...['freeze', 'kill', 'compete', 'clock_step'],
] as const;
const MISHAPS = [
  ...['refusal', 'error_before', 'error_after', 'lost_request', 'lost_reply'],
  ...['slow', 'slow_reply', 'delay'],
] as const;

type ToolName = (typeof TOOLS)[number];
export type Interruption = (typeof INTERRUPTIONS)[number];

/** What one seed is about. Each leaves features out, so that those which remain meet more often. */
export interface Scenario {
  readonly turns: number;
  /** How many responses have calls, in all sessions together. */
  readonly steps: number;
  /** How many more do, each straight after a message: a later turn's, a correction or a task. */
  readonly stepsOnRequest: number;
  readonly maxCallsInStep: number;
  /** The chance that a call is one that the model has made before, in any session. */
  readonly repeatChance: number;
  /** How often the model answers an error by making the same calls again. */
  readonly retries: number;
  readonly tools: readonly ToolName[];
  /** The amounts in calls, which decide how many people must approve. */
  readonly amounts: readonly number[];
  readonly writeFaults: readonly (typeof WRITE_FAULTS)[number][];
  readonly interruptions: readonly Interruption[];
  /** The most write faults and interruptions together, and the chance of each at a boundary. */
  readonly maxTroubles: number;
  readonly troubleChance: number;
  readonly strikesOnlyIntents?: true;
  /** The chance that a tool's service, or the model, misbehaves. */
  readonly flakiness: number;
  readonly mishaps: readonly (typeof MISHAPS)[number][];
  /** Whether processes start with clocks that are wrong, each in its own way. */
  readonly clocksDiffer: boolean;
  /** The chance that a person settles without looking, or takes an approval back. */
  readonly rashness: number;
  /** The chance that a person approves a call as it is. The rest deny or edit it. */
  readonly assent: number;
  readonly hasSmallWindow: boolean;
  readonly maxToolCalls: number | undefined;
  readonly policyChanges: boolean;
  readonly isImpatient: boolean;
  /** How many things are done by direct calls, and where. With no session, a call has its own. */
  readonly errands: number;
  readonly callSessions: readonly (string | undefined)[];
  /** The chance that a direct call has a key, and that it is made several times at once. */
  readonly keyChance: number;
  readonly twinChance: number;
  /** Whether all errands begin at once. */
  readonly isRush?: true;
  readonly limits: readonly Limit[];
  /** Whether the user writes while a call waits for a person, and whether such a wait has an end. */
  readonly hasAsides?: boolean;
  readonly expires?: boolean;
}

/** What must come together for the rarest faults. Left to chance, it would seldom do so. */
const THEMES: readonly Partial<Scenario>[] = [
  // A holder that is taken over while it can still act.
  {
    tools: ['ship'],
    amounts: [10],
    interruptions: ['freeze', 'clock_step'],
    writeFaults: [],
    clocksDiffer: true,
    troubleChance: 0.3,
    strikesOnlyIntents: true,
  },
  // An approval that lapses, or is taken back.
  { amounts: [200], policyChanges: true, rashness: 0.4, interruptions: ['kill', 'answer'] },
  // A retry of what may have happened, or may yet.
  {
    amounts: [10],
    flakiness: 0.7,
    retries: 2,
    mishaps: ['error_after', 'refusal'],
  },
  // A person who settles too soon, or without looking.
  {
    amounts: [10],
    flakiness: 0.7,
    rashness: 0.8,
    writeFaults: ['crash_before'],
    troubleChance: 0.2,
    mishaps: ['slow_reply', 'delay'],
  },
  { tools: ['ship'], amounts: [10], flakiness: 0.7, retries: 2, mishaps: ['error_after', 'delay'] },
  // A parent that repeats its child, and is interrupted meanwhile.
  { tools: ['pay', 'delegate'], amounts: [10], stepsOnRequest: 2, repeatChance: 0.5 },
];

type Calling = Pick<Scenario, 'errands' | 'callSessions' | 'keyChance' | 'twinChance'>;

/** Of five seeds, two have only turns, two only direct calls, and one has both. */
function callingOf(random: Random): Calling & { readonly turns?: 0 } {
  const mix = random.pick(['turns', 'turns', 'calls', 'calls', 'both']);
  const elsewhere = mix === 'both' ? [ROOT_SESSION] : ['desk'];
  return {
    ...(mix === 'calls' && { turns: 0 }),
    errands: mix === 'turns' ? 0 : random.pick([1, 1, 2, 2, 3]),
    callSessions: random.pick([elsewhere, elsewhere, [ROOT_SESSION, 'desk', undefined]]),
    keyChance: random.pick([0, 0, 0.5, 1]),
    twinChance: random.pick([0, 0.2, 0.6]),
  };
}

function unlimitedOf(random: Random, forCalls: Random): Scenario {
  const someOf = <Value>(values: readonly Value[]): Value[] => [
    random.pick(values),
    ...values.filter(() => random.chance(0.4)),
  ];
  return {
    turns: random.pick([1, 1, 1, 2]),
    steps: random.pick([1, 1, 1, 2, 2, 3]),
    stepsOnRequest: random.pick([0, 0, 1]),
    maxCallsInStep: random.between(1, 3),
    repeatChance: random.pick([0, 0, 0.5, 1]),
    retries: random.pick([0, 0, 1, 2]),
    tools: [random.pick(['pay', 'charge', 'ship']), ...someOf(TOOLS)],
    amounts: random.pick([[10], [10], [10, 200], [200], [10, 200, 600, 950]]),
    writeFaults: someOf(WRITE_FAULTS),
    interruptions: someOf(INTERRUPTIONS),
    maxTroubles: random.between(1, 6),
    troubleChance: random.pick([0.05, 0.1, 0.2]),
    flakiness: random.pick([0, 0.2, 0.5]),
    mishaps: someOf(MISHAPS),
    clocksDiffer: random.chance(0.2),
    rashness: random.pick([0, 0.4]),
    assent: 0.7,
    hasSmallWindow: random.chance(0.15),
    maxToolCalls: random.chance(0.05) ? 2 : undefined,
    policyChanges: random.chance(0.1),
    isImpatient: random.chance(0.3),
    ...(random.chance(0.35) && random.pick(THEMES)),
    ...callingOf(forCalls),
    limits: [],
  };
}

/** A charge is at stake only when calls race, or one goes wrong and another follows it. */
const THEMES_OF_LIMITS: readonly Partial<Scenario>[] = [
  // An outcome that is unknown, and settled too soon or without looking.
  { amounts: [10], flakiness: 0.7, rashness: 0.8, mishaps: ['lost_reply', 'slow_reply', 'delay'] },
  // A call that is settled too soon, and edited before it runs again.
  { amounts: [200], flakiness: 0.7, rashness: 0.4, assent: 0.3, mishaps: ['slow_reply', 'delay'] },
  // A retry, which shares a charge.
  { flakiness: 0.7, retries: 2, mishaps: ['error_after', 'refusal', 'delay'] },
  // A charge that a process with another clock takes over.
  {
    amounts: [10],
    clocksDiffer: true,
    flakiness: 0.7,
    mishaps: ['delay'],
    interruptions: ['kill', 'freeze'],
    writeFaults: [],
    turns: 2,
    troubleChance: 0.4,
    maxTroubles: 6,
    strikesOnlyIntents: true,
  },
  // Sessions that race for one total.
  { amounts: [10], errands: 2, callSessions: [undefined], isRush: true },
  // Calls that start as others end.
  { maxCallsInStep: 3, repeatChance: 0, flakiness: 0.4, mishaps: ['refusal', 'lost_request'] },
];

/** Adds limits that two or three calls fill, and enough calls to fill them. */
function withLimits(plain: Scenario, random: Random): Scenario {
  const scenario = { ...plain, ...(random.chance(0.8) && random.pick(THEMES_OF_LIMITS)) };
  const { amounts, steps, errands, tools } = scenario;
  const sum = (): number => random.pick(amounts) * random.pick([1, 1, 2]) + random.pick([0, 5]);
  const decision = (): Limit['decision'] => random.pick(['ask', 'deny']);
  const all: Limit[] = [
    { name: 'cap', decision: 'deny', counts: 'amounts', isPerItem: false, max: sum() },
    { name: 'budget', decision: 'ask', counts: 'amounts', isPerItem: false, max: sum() },
    {
      name: 'each item',
      decision: decision(),
      counts: 'calls',
      isPerItem: true,
      max: random.pick([1, 1, 2]),
    },
    {
      name: 'alone',
      decision: decision(),
      counts: 'running',
      isPerItem: random.chance(0.5),
      max: 1,
    },
  ];
  const first = random.pick(all);
  return {
    ...scenario,
    limits: all.filter((limit) => limit === first || random.chance(0.25)),
    steps: Math.max(steps, 2),
    errands: errands > 0 ? errands + 1 : random.pick([0, 0, 1]),
    tools: random.chance(0.2) ? [...tools, 'delegate'] : tools,
  };
}

/** Adds what can happen during a wait, and calls that have to wait. */
function withWaits(scenario: Scenario, random: Random): Scenario {
  const tools = random.chance(0.3) ? [...scenario.tools, 'delegate' as const] : scenario.tools;
  const [hasAsides, expires] = [scenario.turns > 0 && random.chance(0.8), random.chance(0.5)];
  return { ...scenario, tools, amounts: [...scenario.amounts, 200], hasAsides, expires };
}

/** Each feature has choices of its own, so a change to one leaves other seeds as they are. */
export function scenarioOf(
  random: Random,
  { forCalls, forLimits, forWaits }: Record<'forCalls' | 'forLimits' | 'forWaits', Random>,
): Scenario {
  const plain = unlimitedOf(random, forCalls);
  // What a takeover needs is rare enough, without limits or people to stop its calls.
  if (plain.strikesOnlyIntents) return plain;
  const scenario = forLimits.chance(0.35) ? withLimits(plain, forLimits) : plain;
  return forWaits.chance(0.2) ? withWaits(scenario, forWaits) : scenario;
}
