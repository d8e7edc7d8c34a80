import { within } from '@tollgate/ports/internal';
import { messageOf, OptionError, parseOption } from '@tollgate/types/internal';
import type { LimitReading, Recollection } from '@tollgate/types/internal';
import { Decision } from '@tollgate/types';
import type { CallFacts, Command, Quorum, Verdict } from '@tollgate/types';
import { z } from 'zod';
import { adoptEntry } from '../catalog/adopt.ts';
import { digestOf } from '../digest.ts';
import { summaryOf } from './cel/expression.ts';
import type { LimitSummary } from './limit.ts';
import { recallFrom } from './memory.ts';
import type { PolicyFacts, PolicyMemory } from './memory.ts';
import { rehearse } from './rehearsal.ts';
import { compileRule, RulingOption } from './rule.ts';
import type { CallKind, CompiledRule, KnownNames, Rule, Ruling } from './rule.ts';
import { distinctDemands, readTotals } from './totals.ts';
import type { Demand } from './totals.ts';

const POLICY_FUNCTION_TIMEOUT_MS = 10_000;
/** The gate asks under these names, whatever the policy says. */
export const DOUBT_RULE = 'unknown_outcome';
const REPEAT_RULE = 'repeat';
export const UNSANDBOXED_RULE = 'runs_unsandboxed';

const GATE_RULES = new Set<unknown>([DOUBT_RULE, REPEAT_RULE, UNSANDBOXED_RULE]);

/** Whether a rule's name, or a ground, is the gate's own. Its grounds are `<rule>:<the case>`. */
export const isGateRule = (name: string): boolean => GATE_RULES.has(name.split(':')[0]);

const UNSURE =
  'Part of the script is shortened, or not known until it runs, and could match this rule.';

type Said = Decision | Ruling | undefined;

/** Nothing means that no rule matched. A throw, or no answer in ten seconds, denies. */
type Decide = (facts: PolicyFacts) => Said | Promise<Said>;

/** A policy in code, for an engine such as Cedar or OPA: a function, or an object that has one. */
export type PolicyFunction = (Decide | { readonly decide: Decide }) & {
  /** Change it whenever the decisions change: approvals given under another version are void. */
  readonly version: string;
};

/** A checked policy. */
export interface Policy {
  /** Without `memory`, a limit or a `last` denies. */
  decide(facts: CallFacts, memory?: PolicyMemory): Promise<Verdict>;
  /** False only if every such call would be denied. */
  couldGrant(kind: CallKind): boolean;
  readonly limits: readonly LimitSummary[];
  /** Whether a rule has a limit, or a condition that calls `last`. */
  readonly needsMemory?: boolean;
  /**
   * Runs the examples that need the whole policy, if there are any, and rejects for the first that is
   * wrong. They may have to wait for a schema, so a gate calls this before it admits a call.
   */
  readonly checkExamples?: () => Promise<void>;
}

const COMPILED_POLICY = Symbol.for('tollgate.compiledPolicy');

/** A checked policy as an option, which `compilePolicy` takes as it is. */
export const asOption = (policy: Policy): PolicyFunction =>
  ({ ...policy, [COMPILED_POLICY]: true }) as unknown as PolicyFunction;

/** `ground` stays the same for as long as the rule applies to the same calls. */
type NamedRuling = CompiledRule['ruling'] & { readonly ground: string };

type GroundedRule = CompiledRule & { readonly ruling: NamedRuling };

const groundOf = (source: unknown): string => digestOf(source).slice(0, 16);

/** A rule's words, its place and whom it asks are no part of its ground. */
function grounded(rule: CompiledRule): GroundedRule {
  const wording = { name: undefined, reason: undefined };
  const whom = { approvers: undefined, role: undefined, selfApproval: undefined };
  const ground = groundOf({ ...(rule.meaning as object), ...wording, ...whom });
  return { ...rule, ruling: { ...rule.ruling, ground } };
}

type RuleDemand = Demand & { readonly ruling: NamedRuling };

interface Source {
  readonly meaning: unknown;
  readonly rules: readonly CompiledRule[];
  /** Never empty: `unmatched` stands in wherever nothing matches. Limits add to `demands`. */
  rulings(
    facts: PolicyFacts,
    unmatched: NamedRuling,
    demands: RuleDemand[],
  ): NamedRuling[] | Promise<NamedRuling[]>;
  couldGrant(kind: CallKind, byDefault: boolean): boolean;
}

type Applicable = Pick<GroundedRule, 'ruling' | 'command'> & Partial<Pick<GroundedRule, 'limit'>>;

function denial({ name, ground }: NamedRuling, reason: string): NamedRuling {
  return { name, ground, decision: 'deny', reason };
}

/** The rule, if all but its `command` holds for a call. A condition that throws denies. */
function applicable(rule: GroundedRule, facts: PolicyFacts): Applicable[] {
  try {
    return rule.selects(facts) && (rule.when?.(facts) ?? true) ? [rule] : [];
  } catch (error) {
    const reason = `the condition of ${rule.ruling.name} failed (${summaryOf(error)}).`;
    return [{ ruling: denial(rule.ruling, reason), command: undefined }];
  }
}

/** A rule that may or may not match asks. It takes nothing from what would be decided without it. */
function rulingsFor(
  rules: readonly Applicable[],
  command: Command | undefined,
  unmatched: NamedRuling,
): NamedRuling[] {
  const sure: NamedRuling[] = [];
  const unsure: NamedRuling[] = [];
  for (const { ruling, command: matches } of rules) {
    const match = matches ? command && matches(command) : 'yes';
    if (match === 'yes') sure.push(ruling);
    if (match === 'maybe') unsure.push({ ...ruling, decision: 'ask', reason: UNSURE });
  }
  return [...(sure.length > 0 ? sure : [unmatched]), ...unsure];
}

/** Adds what a call asks of a rule's limit, once for each command that matches, or denies it. */
function demand(
  { ruling, command, limit }: Applicable,
  facts: PolicyFacts,
  demands: RuleDemand[],
): NamedRuling[] {
  const matches = command ? (facts.commands ?? []).map(command) : ['yes'];
  const times = BigInt(matches.filter((match) => match !== 'no').length);
  if (!limit || times === 0n) return [];
  try {
    const { key, amount, max } = limit.draw(facts);
    const sureAmount = amount * BigInt(matches.filter((match) => match === 'yes').length);
    demands.push({ ruling, limit: limit.summary, key, amount: amount * times, sureAmount, max });
    return [];
  } catch (error) {
    return [denial(ruling, `in the limit ${ruling.name}, ${messageOf(error)}.`)];
  }
}

/** What a limit adds to the other rulings. It takes nothing from them, so it never grants. */
function limitRulings({ ruling }: RuleDemand, reading: LimitReading | undefined): NamedRuling[] {
  if (!reading) return [denial(ruling, `the total of the limit ${ruling.name} is not known here.`)];
  if (reading.over === undefined) return [];
  const { decision, totalId } = reading;
  const reason = decision === ruling.decision ? ruling.reason : UNSURE;
  return [{ ...ruling, decision, reason, ground: `${ruling.ground}:${totalId}` }];
}

function refuseSharedNames(rules: readonly CompiledRule[]): void {
  for (const [index, { ruling, limit }] of rules.entries()) {
    const first = rules.findIndex(
      (other) => other.ruling.name === ruling.name && (limit ?? other.limit),
    );
    if (first === -1 || first >= index) continue;
    const problem = `policy[${first}] has this name too, and a limit needs one of its own.`;
    throw new OptionError('policy_invalid', ['policy', index, 'name'], problem);
  }
}

function fromRules(options: readonly Rule[], given: KnownNames): Source {
  const known = { ...given, tools: given.tools.map(adoptEntry) };
  const rules = options.map((rule, index) => grounded(compileRule(rule, index, known)));
  refuseSharedNames(rules);
  const plain = rules.filter(({ limit }) => !limit);
  const limited = rules.filter(({ limit }) => limit);
  return {
    meaning: rules.map(({ meaning }) => meaning),
    rules,
    rulings(facts, unmatched, demands) {
      const applying = plain.flatMap((rule) => applicable(rule, facts));
      const rulings = facts.commands?.length
        ? facts.commands.flatMap((command) => rulingsFor(applying, command, unmatched))
        : rulingsFor(applying, undefined, unmatched);
      // A rule whose condition failed comes back as a denial, with no limit.
      for (const rule of limited.flatMap((one) => applicable(one, facts)))
        rulings.push(...(rule.limit ? demand(rule, facts, demands) : [rule.ruling]));
      return rulings;
    },
    couldGrant(kind, byDefault) {
      const selected = plain.filter(({ selects }) => selects(kind));
      const alwaysDenies = ({ ruling, command, when }: CompiledRule): boolean =>
        ruling.decision === 'deny' && !command && !when;
      if (selected.some(alwaysDenies)) return false;
      return byDefault || selected.some(({ ruling }) => ruling.decision !== 'deny');
    },
  };
}

const FunctionOption = z.looseObject(
  {
    version: z.string().min(1),
    decide: z.custom((value) => typeof value === 'function', 'must be a function'),
  },
  'must be a list of rules, or { version, decide }',
);

function fromFunction(given: PolicyFunction): Source {
  const policy = typeof given === 'function' ? { version: given.version, decide: given } : given;
  const { version } = parseOption(FunctionOption, policy, 'policy_invalid', ['policy']);
  const name = `policy@${version}`;
  return {
    meaning: { version },
    rules: [],
    async rulings(facts, unmatched) {
      try {
        const said = await within(
          // `last` is left out of a copy, so that the facts can be sent to an engine as they are.
          policy.decide(Object.freeze(Object.defineProperty(facts, 'last', { enumerable: false }))),
          { timeoutMs: POLICY_FUNCTION_TIMEOUT_MS },
          () => {
            throw new Error('The policy function is overdue.');
          },
        );
        if (said === undefined) return [unmatched];
        const ruling = RulingOption.parse(typeof said === 'string' ? { decision: said } : said);
        const ground = groundOf([version, ruling.name]);
        return [{ ...ruling, name: ruling.name ?? name, ground }];
      } catch {
        // What it threw may hold the engine's address or credentials, and this goes to a model.
        const reason = 'the policy function gave no valid answer.';
        return [{ name, ground: name, decision: 'deny', reason }];
      }
    },
    couldGrant: () => true,
  };
}

/** One rule can speak for several commands of a script, and for several people. */
function distinct(rulings: readonly NamedRuling[]): readonly NamedRuling[] {
  if (rulings.length < 2) return rulings;
  return [...new Map(rulings.map((ruling) => [JSON.stringify(ruling), ruling])).values()];
}

function quorumOf({ approvers = 1, role, selfApproval }: Ruling): Quorum {
  return selfApproval ? { approvers, role, selfApproval } : { approvers, role };
}

function strictest(rulings: readonly NamedRuling[], policyDigest: string): Verdict {
  const decision =
    Decision.options.findLast((one) => rulings.some((ruling) => ruling.decision === one)) ?? 'deny';
  const deciding = distinct(rulings.filter((ruling) => ruling.decision === decision));
  const asks = decision === 'ask';
  return {
    decision,
    rules: deciding.map(({ name }) => name),
    policyDigest,
    reason: deciding.find(({ reason }) => reason !== undefined)?.reason,
    quorums: asks ? deciding.map(quorumOf) : undefined,
    grounds: asks ? deciding.map(({ ground }) => ground) : undefined,
  };
}

/** Adds a reason to ask that no rule can waive. A denial still stands. */
export function alsoAsk(verdict: Verdict, rule: string, reason: string, ground = rule): Verdict {
  if (verdict.decision === 'deny') return verdict;
  const asked = verdict.decision === 'ask' ? verdict : undefined;
  return {
    ...verdict,
    decision: 'ask',
    rules: [...(asked?.rules ?? []), rule],
    reason: asked?.reason === undefined ? reason : `${asked.reason} ${reason}`,
    quorums: asked?.quorums ?? [{ approvers: 1 }],
    grounds: [...(asked?.grounds ?? []), ground],
  };
}

/** Has a person asked before an `external` action, known by its arguments' hash, is repeated. */
export function askIfRepeat(verdict: Verdict, facts: CallFacts, argsHash: string): Verdict {
  const { repeats = 0, effect } = facts;
  if (repeats === 0 || effect !== 'external') return verdict;
  const often = repeats === 1 ? 'once' : `${repeats} times`;
  const reason = `This is a repeat: the same action has already happened, or may have, ${often}.`;
  return alsoAsk(verdict, REPEAT_RULE, reason, `${REPEAT_RULE}:${repeats}:${argsHash}`);
}

async function rehearseAll(rules: readonly CompiledRule[], policy: Policy): Promise<void> {
  const decide = async (facts: CallFacts, memory: PolicyMemory): Promise<Verdict> =>
    askIfRepeat(await policy.decide(facts, memory), facts, '');
  for (const rule of rules) {
    for (const trial of rule.rehearsals) {
      await rehearse(rule, trial, decide).catch((error: unknown) => {
        throw trial.fault(error);
      });
    }
  }
}

/** Checks a policy against the tools and agents that exist, or throws an error with the place. */
export function compilePolicy(
  options: {
    readonly policy?: readonly Rule[] | PolicyFunction;
    readonly defaultDecision?: Decision;
  },
  known: KnownNames,
): Policy {
  const { policy = [] } = options;
  if (COMPILED_POLICY in Object(policy)) return policy as unknown as Policy;
  const fallback = parseOption(Decision.default('ask'), options.defaultDecision, 'policy_invalid', [
    'defaultDecision',
  ]);
  const source = Array.isArray(policy)
    ? fromRules(policy, known)
    : fromFunction(policy as PolicyFunction);
  const digest = digestOf([source.meaning, fallback]);
  const byDefault = ({ effect }: CallKind): Decision =>
    effect === 'read' || effect === 'interact' ? 'allow' : fallback;
  const { rules } = source;
  let rehearsed: Promise<void> | undefined;
  const compiled: Policy = {
    limits: rules.flatMap(({ limit }) => limit?.summary ?? []),
    needsMemory: rules.some(({ limit, when }) => limit ?? when?.usesLast),
    checkExamples: rules.some(({ rehearsals }) => rehearsals.length > 0)
      ? () => (rehearsed ??= rehearseAll(rules, compiled))
      : undefined,
    async decide(facts, memory) {
      const unmatched = { name: 'default', ground: 'default', decision: byDefault(facts) };
      const recalled = new Map<string | undefined, Recollection>();
      const last = recallFrom(memory, recalled);
      const all: RuleDemand[] = [];
      const rulings = await source.rulings({ ...facts, last }, unmatched, all);
      for (const { id: caller, roles } of facts.speakers ?? [])
        rulings.push(...(await source.rulings({ ...facts, caller, roles, last }, unmatched, all)));

      const demands = distinctDemands(all);
      const limits =
        memory && demands.length > 0
          ? await readTotals(demands, memory, facts.now ?? Date.now())
          : undefined;
      rulings.push(...demands.flatMap((one, index) => limitRulings(one, limits?.[index])));
      const verdict = strictest(rulings, digest);
      if (limits) verdict.limits = limits;
      if (recalled.size > 0) verdict.recalled = [...recalled.values()];
      return facts.risk === 'critical'
        ? alsoAsk(verdict, 'critical', 'This tool is marked critical.')
        : verdict;
    },
    couldGrant: (kind) => source.couldGrant(kind, byDefault(kind) !== 'deny'),
  };
  return compiled;
}
