// An example that needs the whole policy. Its calls go through their schemas and are decided in turn.
import { isDeepStrictEqual } from 'node:util';
import type { CallFacts, Json, JsonObject, Verdict } from '@tollgate/types';
import { billionthsOf, durationMs, limitText, messageOf, valueAt } from '@tollgate/types/internal';
import canonicalize from 'canonicalize';
import type { CatalogEntry } from '../catalog/entry.ts';
import { withUnknown } from './command.ts';
import { expectMatch, factsOf, isMatch, partOfCall, timeOf } from './example.ts';
import type { EarlierCall, RuleExample, StatedCall, Trial } from './example.ts';
import { recallFrom } from './memory.ts';
import type { PolicyMemory } from './memory.ts';
import type { CompiledRule } from './rule.ts';

/** Decides a call as the gate would. */
type Decide = (facts: CallFacts, memory: PolicyMemory) => Promise<Verdict>;

interface Made extends Pick<EarlierCall, 'result' | 'running'> {
  readonly facts: CallFacts;
  readonly verdict: Verdict;
}

const includes = (args: Json, wanted: JsonObject): boolean =>
  Object.entries(wanted).every(([key, value]) => isDeepStrictEqual(valueAt(args, [key]), value));

function memoryOf(made: readonly Made[], session: string | undefined): PolicyMemory {
  const sumOf = (id: string, since: number): bigint =>
    made
      .filter(({ facts: { now = 0 } }) => now > since)
      .flatMap(({ verdict: { limits = [] }, running }) =>
        limits.filter(({ totalId, within }) => totalId === id && (running || within !== 'running')),
      )
      .reduce((sum, { amount }) => sum + billionthsOf(amount), 0n);
  return {
    last(tools, args) {
      const found = made
        .filter(({ facts, running }) => facts.session === session && !running)
        .findLast(({ facts }) => tools.includes(facts.tool) && includes(facts.args, args));
      return found && { callId: 'earlier', result: found.result ?? '' };
    },
    totals: async (asked) =>
      asked.map(({ rule, key, since }) => {
        const totalId = String(canonicalize([rule, key]));
        return { totalId, sum: sumOf(totalId, since) };
      }),
  };
}

/** A schema's output. A call that only has to match a rule, or names a command, may have a part. */
async function outputOf(
  { args = {}, command }: StatedCall,
  entry: CatalogEntry,
  mayBePart: boolean,
): Promise<{ readonly value: unknown; readonly isWhole: boolean }> {
  const checked = await entry.schema.check(structuredClone(args));
  if ('value' in checked) return { value: checked.value, isWhole: true };
  if (mayBePart || command !== undefined)
    return { value: partOfCall(args, [entry]), isWhole: false };
  throw new Error(`the schema of ${entry.name} refuses it: ${checked.problem}`);
}

function explain({ rules, reason, limits = [] }: Verdict): string {
  const said = [`by ${rules.join(', ')}.`, reason ?? [], limits.map(limitText)];
  return said.flat().join(' ').replace(/\.$/, '');
}

/** Throws if an example is wrong. */
export async function rehearse(
  rule: CompiledRule,
  { example, agent, toolsFor }: Trial,
  decide: Decide,
): Promise<void> {
  const made: Made[] = [];

  async function make(call: EarlierCall & RuleExample, now: number): Promise<Made> {
    const [entry] = toolsFor(call);
    if (!entry) throw new Error('it names no known tool');
    const { value, isWhole } = await outputOf(call, entry, example.decision === undefined);
    const stated = factsOf(call, entry, value, { agent, now });
    const script = isWhole && !stated.commands && (await entry.commands?.(value));
    const same = made.filter(
      ({ facts: { session, tool, args } }) =>
        session === stated.session && tool === stated.tool && isDeepStrictEqual(args, stated.args),
    );
    const repeats = entry.repeatable ? 0 : (call.repeats ?? same.length);
    const facts = { ...stated, ...(script && withUnknown(script)), repeats };
    return { ...call, facts, verdict: await decide(facts, memoryOf(made, facts.session)) };
  }

  const { tool, caller, roles, attributes, session, earlier = [], decision } = example;
  const ageOf = ({ ago }: EarlierCall): number => (ago ? (durationMs(ago) ?? 0) : 0);
  for (const call of earlier.toSorted((one, other) => ageOf(other) - ageOf(one))) {
    try {
      const whole = { tool, caller, roles, attributes, session, ...call };
      const one = await make(whole, timeOf(example) - ageOf(call));
      if (one.verdict.decision === 'deny')
        throw new Error(`it could not have happened, since it is denied ${explain(one.verdict)}`);
      made.push(one);
    } catch (cause) {
      throw new Error(`in earlier[${earlier.indexOf(call)}], ${messageOf(cause)}`, { cause });
    }
  }

  const { facts, verdict } = await make(example, timeOf(example));
  if (decision !== undefined && decision !== verdict.decision)
    throw new Error(`it should get ${decision}, and gets ${verdict.decision} ${explain(verdict)}`);
  if (example.matches === undefined) return;
  const applies = { ...facts, last: recallFrom(memoryOf(made, facts.session), new Map()) };
  const isSelected = isMatch(rule, applies);
  if (!rule.limit || !isSelected) return expectMatch(example, isSelected);
  // This throws for a call that the limit denies because it cannot count it.
  rule.limit.draw(applies);
  const { name } = rule.ruling;
  const isPassed = verdict.limits?.some((one) => one.rule === name && one.over !== undefined);
  expectMatch(example, isPassed === true || verdict.rules.includes(name));
}
