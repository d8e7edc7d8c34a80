import { AttributesOption, durationMs, isJsonObject, messageOf } from '@tollgate/types/internal';
import { Decision } from '@tollgate/types';
import type { Attributes, CallFacts, Json, JsonObject } from '@tollgate/types';
import { z } from 'zod';
import type { CatalogEntry } from '../catalog/entry.ts';
import { textOfOutput } from '../schema/arguments.ts';
import { summaryOf } from './cel/expression.ts';
import { checkValue } from './cel/fields.ts';
import { wordsOf } from './command.ts';
import type { CommandMatcher } from './command.ts';
import { argumentsShape } from './condition.ts';
import type { Condition } from './condition.ts';
import type { PolicyFacts } from './memory.ts';

/** What is known of a call before its arguments are. */
export type CallKind = Pick<CallFacts, 'tool' | 'effect' | 'risk' | 'agent'>;

/** The parts of a rule that say which calls it matches. */
export interface Matchers {
  readonly selects: (kind: CallKind) => boolean;
  readonly command: CommandMatcher | undefined;
  readonly when: Condition | undefined;
}

/** A call as an example states it. */
export interface StatedCall {
  /** Defaults to the first tool that the rule names. */
  readonly tool?: string;
  readonly args?: JsonObject;
  /** For a rule about commands: one command, as plain words. */
  readonly command?: string;
  readonly caller?: string;
  /** The caller's. */
  readonly roles?: readonly string[];
  readonly attributes?: Attributes;
  readonly session?: string;
}

/** A call that succeeded before an example's. Its tool, caller and the like default to that one's. */
export interface EarlierCall extends StatedCall {
  /** What `last` gives for it. */
  readonly result?: Json;
  /** A duration, such as `3h`. Defaults to just now. */
  readonly ago?: string;
  /** It has no known outcome yet. */
  readonly running?: boolean;
}

/** A call, and what must come of it. */
export interface RuleExample extends StatedCall {
  /** Whether this rule must match it. With no `decision`, `args` need only what the rule reads. */
  readonly matches?: boolean;
  /** What the whole policy must decide. */
  readonly decision?: Decision;
  readonly earlier?: readonly EarlierCall[];
  /** In RFC 3339. Defaults to a fixed time, so that an example holds on any day. */
  readonly now?: string;
  readonly tainted?: boolean;
  readonly repeats?: number;
}

/** An example, and the tools that it could be a call of. */
export interface Trial {
  readonly example: RuleExample;
  readonly agent: string;
  readonly toolsFor: (call: StatedCall) => readonly CatalogEntry[];
  /** The error, with its place, for what is wrong with it. */
  readonly fault: (error: unknown) => Error;
}

const StatedOption = z.strictObject({
  tool: z.string().optional(),
  args: z.custom<JsonObject>(isJsonObject, 'must be an object').optional(),
  command: z.string().optional(),
  caller: z.string().optional(),
  roles: z.array(z.string()).optional(),
  attributes: AttributesOption.optional(),
  session: z.string().min(1).optional(),
});

const EarlierOption = StatedOption.extend({
  result: z.json().optional(),
  ago: z.string().refine(durationMs, 'must be a duration such as 30m, 24h or 7d').optional(),
  running: z.boolean().optional(),
});

export const ExampleOption = StatedOption.extend({
  matches: z.boolean().optional(),
  decision: Decision.optional(),
  earlier: z.array(EarlierOption).optional(),
  now: z.iso
    .datetime({ offset: true, error: 'must be a time such as 2027-06-01T03:00:00Z' })
    .optional(),
  tainted: z.boolean().optional(),
  repeats: z.int().nonnegative().optional(),
}).refine(
  ({ matches, decision }) => matches !== undefined || decision !== undefined,
  'say what must come of this call, with `matches` or `decision`',
);

/** Midday in the middle of a month, so that a few hours ago is the same day in most zones. */
const DEFAULT_NOW = '2030-01-15T12:00:00Z';

export const timeOf = ({ now = DEFAULT_NOW }: RuleExample): number => Date.parse(now);

const asJson = (output: unknown): Json => JSON.parse(textOfOutput(output ?? null)) as Json;

/** Arguments that are not all of a call's. Throws if no call could have them. */
export function partOfCall(args: JsonObject, tools: readonly CatalogEntry[]): JsonObject {
  try {
    checkValue(argumentsShape(tools), args, 'args');
    return args;
  } catch (cause) {
    throw new Error(`no call could be like it: ${messageOf(cause)}`, { cause });
  }
}

/** The facts of a stated call, whose arguments are `output` after its schema. */
export function factsOf(
  call: StatedCall & Pick<RuleExample, 'tainted' | 'repeats'>,
  { name: tool, effect, risk, footprint: footprintOf }: CatalogEntry,
  output: unknown,
  moment: Pick<CallFacts, 'agent' | 'now'>,
): CallFacts {
  const {
    command,
    caller,
    roles,
    attributes,
    tainted = false,
    repeats,
    session = 'example',
  } = call;
  let footprint: CallFacts['footprint'] = { reads: [], writes: [] };
  try {
    footprint = footprintOf(output);
  } catch {
    // An example need give only the arguments that its rule reads, which may not make a footprint.
  }
  return {
    ...{ tool, effect, risk, args: asJson(output), footprint, ...moment },
    ...{ caller, roles, attributes, tainted, repeats, session },
    commands: command === undefined ? undefined : [wordsOf(command)],
  };
}

/** Whether a rule matches a call, if it has no limit. Throws if its condition fails. */
export function isMatch({ selects, command, when }: Matchers, facts: PolicyFacts): boolean {
  if (command && !facts.commands) throw new Error('give it a `command`, such as "git status"');
  const hasCommand = !command || (facts.commands ?? []).some((one) => command(one) === 'yes');
  try {
    return selects(facts) && hasCommand && (when?.(facts) ?? true);
  } catch (cause) {
    throw new Error(`the condition fails on it (${summaryOf(cause)})`, { cause });
  }
}

export function expectMatch({ matches }: RuleExample, doesMatch: boolean): void {
  if (matches === undefined || matches === doesMatch) return;
  throw new Error(
    doesMatch ? 'the rule matches it, and should not' : 'the rule does not match it, and should',
  );
}

/** Throws if an example that needs only its own rule is wrong. */
export function checkAlone(rule: Matchers, { example, agent, toolsFor }: Trial): void {
  const tools = toolsFor(example);
  const [entry] = tools;
  if (!entry) throw new Error('it names no known tool');
  const { args = {} } = example;
  // A schema may drop a key, which the gate would refuse.
  const isKept = entry.schema.unnamedIn(args).length === 0;
  const output =
    (isKept ? entry.schema.outputAtOnce?.(args) : undefined) ?? partOfCall(args, tools);
  const facts = factsOf(example, entry, output, { agent, now: timeOf(example) });
  expectMatch(example, isMatch(rule, { ...facts, last: () => null }));
}
