import { isJsonObject, OptionError, parseOption } from '@tollgate/types/internal';
import { Decision, Effect, Risk } from '@tollgate/types';
import type { CallFacts, JsonObject } from '@tollgate/types';
import { z } from 'zod';
import type { CatalogEntry } from '../catalog/entry.ts';
import { anyMatcher, prefixMatcher, presenceMatcher, shellSyntaxIn, wordsOf } from './command.ts';
import type { CommandMatcher } from './command.ts';
import { compileCondition, summaryOf } from './condition.ts';
import type { Condition } from './condition.ts';
import { globMatcher } from './glob.ts';

type OneOrMore<Value> = Value | readonly Value[];

/** What a rule or a policy function decides. */
export interface Ruling {
  readonly decision: Decision;
  /** Shown in receipts. Defaults to the rule's place, such as `policy[2]`. */
  readonly name?: string;
  /** Shown to the approver, or to the model on a denial. */
  readonly reason?: string;
  /** For `ask`: how many distinct people must approve. Defaults to 1. */
  readonly approvers?: number;
  /** For `ask`: the role that each must have been authenticated with. */
  readonly role?: string;
}

/** A call that a rule must match, or must not. It is checked when the rule is loaded. */
export interface RuleExample {
  readonly matches: boolean;
  /** Defaults to the first tool that the rule names. */
  readonly tool?: string;
  readonly args?: JsonObject;
  /** For a rule about commands: one command, as plain words. */
  readonly command?: string;
  readonly caller?: string;
  readonly tainted?: boolean;
}

/** A rule matches a call when everything that it states holds. */
export interface Rule extends Ruling {
  /** Globs. */
  readonly tool?: OneOrMore<string>;
  readonly effect?: OneOrMore<Effect>;
  readonly agent?: OneOrMore<string>;
  readonly risk?: OneOrMore<Risk>;
  /** Words of a command in a script, such as `git push`. Each may be a glob. */
  readonly command?: OneOrMore<string>;
  /** A CEL condition over `args`, `footprint`, `caller`, `tainted` and `tool`. */
  readonly when?: string;
  readonly examples?: readonly RuleExample[];
}

/** What is known of a call before its arguments are. */
export type CallKind = Pick<CallFacts, 'tool' | 'effect' | 'risk' | 'agent'>;

/** What exists, so that a rule which could never match is refused. */
export interface KnownNames {
  readonly tools: readonly CatalogEntry[];
  readonly agents: readonly string[];
}

export interface CompiledRule {
  readonly ruling: Ruling & { readonly name: string };
  readonly selects: (kind: CallKind) => boolean;
  readonly command: CommandMatcher | undefined;
  readonly when: Condition | undefined;
  /** All of the rule that can change a decision. */
  readonly meaning: unknown;
}

const oneOrMore = <Value>(schema: z.ZodType<Value>): z.ZodType<Value[] | undefined> =>
  z
    .preprocess(
      (value): unknown => (Array.isArray(value) ? value : [value]),
      z.array(schema).min(1),
    )
    .optional();

export const RulingOption = z.strictObject({
  decision: Decision,
  name: z.string().min(1).optional(),
  reason: z.string().optional(),
  approvers: z.int().min(1).optional(),
  role: z.string().min(1).optional(),
});

const Example = z.strictObject({
  matches: z.boolean(),
  tool: z.string().optional(),
  args: z.custom<JsonObject>(isJsonObject, 'must be an object').optional(),
  command: z.string().optional(),
  caller: z.string().optional(),
  tainted: z.boolean().optional(),
});

const RuleOption = RulingOption.extend({
  tool: oneOrMore(z.string().min(1)),
  effect: oneOrMore(Effect),
  agent: oneOrMore(z.string()),
  risk: oneOrMore(Risk),
  command: oneOrMore(z.string().trim().min(1)),
  when: z.string().optional(),
  examples: z.array(Example).default([]),
});

function exampleFault(
  rule: CompiledRule,
  example: RuleExample,
  agent: string,
  known: KnownNames,
): string | undefined {
  const kindOf = ({ name, effect, risk }: CatalogEntry): CallKind => ({
    tool: name,
    effect,
    risk,
    agent,
  });
  const entry = known.tools.find((tool) =>
    example.tool === undefined ? rule.selects(kindOf(tool)) : tool.name === example.tool,
  );
  if (!entry) return 'it names no known tool';
  const { args = {}, command, caller, tainted = false } = example;
  if (rule.command && command === undefined) return 'give it a `command`, such as "git status"';
  const hasCommand = !rule.command || rule.command(wordsOf(command ?? '')) === 'yes';
  const facts = {
    ...kindOf(entry),
    args,
    caller,
    tainted,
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

/** Checks the rule at `index`, with its examples, or throws an error that gives the place. */
export function compileRule(option: Rule, index: number, known: KnownNames): CompiledRule {
  const fault = (path: readonly PropertyKey[], problem: string): OptionError =>
    new OptionError('policy_invalid', ['policy', index, ...path], `${problem}.`);
  const { examples, ...meaning } = parseOption(RuleOption, option, 'policy_invalid', [
    'policy',
    index,
  ]);
  const { tool, effect, agent, risk, command, when, ...ruling } = meaning;

  const toolNames = known.tools.map(({ name }) => name);
  const matchers = tool?.map((glob) => {
    const matches = globMatcher(glob);
    if (glob === '*' || toolNames.some(matches)) return matches;
    throw fault(
      ['tool'],
      `"${glob}" names no known tool (there are: ${toolNames.join(', ') || 'none'})`,
    );
  });
  const unknownAgent = agent?.find((name) => !known.agents.includes(name));
  if (unknownAgent !== undefined) {
    throw fault(
      ['agent'],
      `"${unknownAgent}" names no known agent (there are: ${known.agents.join(', ')})`,
    );
  }
  if (ruling.decision !== 'ask' && (ruling.approvers !== undefined || ruling.role !== undefined)) {
    throw fault(['decision'], '`approvers` and `role` need the decision "ask"');
  }
  const scripted = known.tools.flatMap(({ name, commands }) => (commands ? [name] : []));
  const namesTool = (name: string): boolean => matchers?.some((matches) => matches(name)) ?? true;
  if (command && !scripted.some(namesTool)) {
    throw fault(['command'], 'this rule applies to no tool that runs scripts, such as run_command');
  }
  const syntax = command?.map(shellSyntaxIn).find(Boolean);
  if (syntax !== undefined) {
    const advice = "give one command's words, with no quotes, and `?` for a space inside one";
    throw fault(['command'], `${syntax} is shell syntax, which never matches; ${advice}`);
  }

  let condition: Condition | undefined;
  try {
    condition = when === undefined ? undefined : compileCondition(when);
  } catch (error) {
    throw fault(['when'], `this is not a valid condition: ${summaryOf(error)}`);
  }
  const rule: CompiledRule = {
    ruling: { ...ruling, name: ruling.name ?? `policy[${index}]` },
    selects: (kind) =>
      namesTool(kind.tool) &&
      (!command || scripted.includes(kind.tool)) &&
      (effect?.includes(kind.effect) ?? true) &&
      (agent?.includes(kind.agent) ?? true) &&
      (risk?.includes(kind.risk) ?? true),
    command:
      command &&
      anyMatcher(command.map(ruling.decision === 'allow' ? prefixMatcher : presenceMatcher)),
    when: condition,
    meaning,
  };
  for (const [position, example] of examples.entries()) {
    const problem = exampleFault(rule, example, agent?.[0] ?? known.agents[0] ?? '', known);
    if (problem !== undefined) throw fault(['examples', position], problem);
  }
  return rule;
}
