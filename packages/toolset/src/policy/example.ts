import { AttributesOption, isJsonObject, messageOf } from '@tollgate/types/internal';
import type { Attributes, CallFacts, JsonObject } from '@tollgate/types';
import { z } from 'zod';
import type { CatalogEntry } from '../catalog/entry.ts';
import { checkValue } from './cel/fields.ts';
import { wordsOf } from './command.ts';
import type { CommandMatcher } from './command.ts';
import { argumentsShape, summaryOf } from './condition.ts';
import type { Condition } from './condition.ts';

/** What is known of a call before its arguments are. */
export type CallKind = Pick<CallFacts, 'tool' | 'effect' | 'risk' | 'agent'>;

/** The parts of a rule that say which calls it matches. */
export interface Matchers {
  readonly selects: (kind: CallKind) => boolean;
  readonly command: CommandMatcher | undefined;
  readonly when: Condition | undefined;
}

/** A call that a rule must match, or must not. It is checked when the rule is loaded. */
export interface RuleExample {
  readonly matches: boolean;
  /** Defaults to the first tool that the rule names. */
  readonly tool?: string;
  /** Only those that the rule reads are needed, and each must fit the tool's schema. */
  readonly args?: JsonObject;
  /** For a rule about commands: one command, as plain words. */
  readonly command?: string;
  readonly caller?: string;
  /** The caller's. */
  readonly roles?: readonly string[];
  readonly attributes?: Attributes;
  readonly tainted?: boolean;
  readonly repeats?: number;
}

export const ExampleOption = z.strictObject({
  matches: z.boolean(),
  tool: z.string().optional(),
  args: z.custom<JsonObject>(isJsonObject, 'must be an object').optional(),
  command: z.string().optional(),
  caller: z.string().optional(),
  roles: z.array(z.string()).optional(),
  attributes: AttributesOption.optional(),
  tainted: z.boolean().optional(),
  repeats: z.int().nonnegative().optional(),
});

/** Why an example is wrong, if it is. `tools` are those that it could be a call of. */
export function exampleFault(
  rule: Matchers,
  example: RuleExample,
  agent: string,
  tools: readonly CatalogEntry[],
): string | undefined {
  const [entry] = tools;
  if (!entry) return 'it names no known tool';
  const { args = {}, command, caller, roles, attributes, tainted = false, repeats } = example;
  if (rule.command && command === undefined) return 'give it a `command`, such as "git status"';
  try {
    checkValue(argumentsShape(tools), args, 'args');
  } catch (error) {
    return `no call could be like it: ${messageOf(error)}`;
  }
  const hasCommand = !rule.command || rule.command(wordsOf(command ?? '')) === 'yes';
  const facts = {
    ...{ tool: entry.name, effect: entry.effect, risk: entry.risk, agent },
    ...{ args, caller, roles, attributes, tainted, repeats },
    last: () => null,
    footprint: { reads: [] as readonly string[], writes: [] as readonly string[] },
  };
  try {
    facts.footprint = entry.footprint(args);
  } catch {
    // An example need give only the arguments that its rule reads, which may not make a footprint.
  }
  try {
    const matches = rule.selects(facts) && hasCommand && (rule.when?.(facts) ?? true);
    if (matches === example.matches) return undefined;
    return matches
      ? 'the rule matches it, and should not'
      : 'the rule does not match it, and should';
  } catch (error) {
    return `the condition fails on it (${summaryOf(error)})`;
  }
}
