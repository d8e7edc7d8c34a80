import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { billionthsOf, isJsonObject } from '@tollgate/types/internal';
import type { Json, JsonObject } from '@tollgate/types';
import type { CatalogEntry } from '../catalog/entry.ts';
import { clip } from '../clip.ts';
import { withTimeLimit } from '../time-limit.ts';
import { checkTruth, shapeOf, TOOLS } from './cel/check.ts';
import type { Scope } from './cel/check.ts';
import { language, messageAsWritten, operandsOf, parse } from './cel/language.ts';
import { checkLongLiterals } from './cel/long-literals.ts';
import { shapeOfSchema } from './cel/schema-shape.ts';
import { ANY, describe, listOf, literalsIn, recordOf } from './cel/shape.ts';
import type { Shape } from './cel/shape.ts';
import { Timestamp } from './cel/time.ts';
import { fromCel, toCel } from './cel/values.ts';
import { resourceShape } from './footprint-shape.ts';
import type { PolicyFacts } from './memory.ts';

/** One of a rule's CEL expressions. It throws if it cannot be evaluated for a call. */
export type Expression<Value> = (facts: PolicyFacts) => Value;

/** A compiled `when`. */
export type Condition = Expression<boolean> & { readonly usesLast: boolean };

/** The tools that a rule selects, out of all that there are. With none, it is checked by itself. */
export interface RuleTools {
  readonly selected: readonly CatalogEntry[];
  readonly all: readonly CatalogEntry[];
}

/** What an expression must give. */
interface Result<Value> {
  readonly description: string;
  /** The library's names of the types that will do, beside `dyn`. */
  readonly types: RegExp;
  /** Throws if it could never give one. */
  check(tree: ASTNode, scope: Scope): void;
  read(value: unknown): Value;
}

/** Only patterns and loops can make a condition cost much more than the arguments' size. */
const MAY_BE_SLOW = /\b(matches|all|exists|exists_one|filter|map)\b/;
const MAX_SUMMARY_CHARACTERS = 200;

const ATTRIBUTE: Shape = [{ kind: 'string' }, { kind: 'number' }, { kind: 'bool' }];

const TRUTH: Result<boolean> = {
  description: 'true or false',
  types: /^bool$/,
  check: checkTruth,
  read(value) {
    if (typeof value !== 'boolean') throw new Error('it gave neither true nor false');
    return value;
  },
};

const AMOUNT: Result<bigint> = {
  description: 'a number',
  types: /^(u?int|double)$/,
  check(tree, scope) {
    const shape = shapeOf(tree, scope);
    const numbers = shape.filter(({ kind }) => kind === 'number');
    if (shape.length > 0 && numbers.length === 0)
      throw new Error(`it is ${describe(shape)}, not a number`);
    if (tree.op === '-_' && literalsIn(numbers).length > 0) throw new Error('it is negative');
  },
  read(value) {
    const amount = typeof value === 'bigint' ? Number(value) : fromCel(value);
    if (typeof amount !== 'number') throw new Error('it gave no number');
    if (amount < 0) throw new Error('it gave a negative number');
    return billionthsOf(amount);
  },
};

const KEY: Result<Json> = {
  description: 'a key, such as a string or a number',
  types: /^(?!null|bytes|type)/,
  check: shapeOf,
  read(value) {
    const key = fromCel(value);
    // A call with no caller has '' for one. All such calls must not share a total unnoticed.
    if (key === null || key === '') throw new Error('it gave no key');
    return key;
  },
};

let environment: Environment | undefined;
/** The library gives a function no context. Evaluation is synchronous, so this stands in for one. */
let recall: PolicyFacts['last'] | undefined;

function last(tool: unknown, given: unknown = {}): unknown {
  const [tools, args] = [[fromCel(tool)].flat(), fromCel(given)];
  if (!tools.every((name) => typeof name === 'string') || !isJsonObject(args))
    throw new Error('last() takes a tool or a list of tools, and a map of arguments');
  return toCel(recall?.(tools, args) ?? null);
}

/** The evaluator's messages go on to quote the source, over several lines. */
export function summaryOf(error: unknown): string {
  return clip(messageAsWritten(error).split('\n', 1).join(''), MAX_SUMMARY_CHARACTERS);
}

function typeChecked(
  known: Environment,
  source: string,
  { types, description }: Result<unknown>,
): ReturnType<typeof parse> {
  try {
    const parsed = parse(known, source);
    const { error, type = '' } = parsed.check();
    if (error) throw error;
    if (type === 'dyn' || types.test(type)) return parsed;
    throw new Error(`it gives a ${type}, not ${description}`);
  } catch (cause) {
    throw new Error(summaryOf(cause), { cause });
  }
}

function compileIn<Value>(
  known: Environment,
  source: string,
  scope: Scope,
  result: Result<Value>,
): { readonly tree: ASTNode; readonly valueFor: (values: object) => Value } {
  const evaluate = typeChecked(known, source, result);
  result.check(evaluate.ast, scope);
  checkLongLiterals(evaluate.ast);
  const mayBeSlow = MAY_BE_SLOW.test(source);
  const valueFor = (values: object): Value => {
    const run = (): unknown => evaluate(values);
    return result.read(mayBeSlow ? withTimeLimit(run) : run());
  };
  return { tree: evaluate.ast, valueFor };
}

/** The arguments that a rule can see in a call of any of these tools. */
export function argumentsShape(tools: readonly CatalogEntry[]): Shape {
  return tools.length > 0
    ? tools.flatMap(({ schema }) => shapeOfSchema(schema.outputSchema()))
    : ANY;
}

/** False if a condition requires `tool` to be some other tool. */
function mayHoldFor(node: ASTNode, name: string): boolean {
  if (node.op === '&&') return node.args.every((part) => mayHoldFor(part, name));
  if (node.op === '||') return node.args.some((part) => mayHoldFor(part, name));
  if (node.op !== '==' && node.op !== 'in') return true;
  const [subject, object] = node.args;
  if (subject.op !== 'id' || subject.args !== 'tool') return true;
  const wanted = object.op === 'list' ? object.args : [object];
  return wanted.some(({ op, args }) => op !== 'value' || args === name);
}

/** The variables that an expression reads, and the functions that it calls, as in `last()`. */
function namesIn(node: ASTNode): string[] {
  if (node.op === 'id') return [node.args];
  const inner = operandsOf(node).flatMap(namesIn);
  return node.op === 'call' ? [`${node.args[0]}()`, ...inner] : inner;
}

function compileExpression<Value>(
  source: string,
  { selected, all }: RuleTools,
  result: Result<Value>,
): Expression<Value> & { readonly tree: ASTNode; readonly usesLast: boolean } {
  environment ??= language()
    .registerVariable('args', 'dyn')
    .registerVariable({
      name: 'footprint',
      schema: { reads: 'list<string>', writes: 'list<string>' },
    })
    .registerVariable('attributes', 'map<string, dyn>')
    .registerVariable('tainted', 'bool')
    .registerVariable('repeats', 'int')
    .registerVariable('caller', 'string')
    .registerVariable('roles', 'list<string>')
    .registerVariable('tool', 'string')
    .registerVariable('now', 'Timestamp')
    .registerVariable('session', 'string')
    .registerFunction('last(dyn): dyn', last)
    .registerFunction('last(dyn, map): dyn', last);
  const resources = listOf(selected.length > 0 ? selected.flatMap(resourceShape) : ANY);
  const names = all.map(({ name }) => name);
  const argumentsOf = (tool: string): Shape =>
    argumentsShape(all.filter(({ name }) => name === tool));
  const scope: Scope = {
    args: argumentsShape(selected),
    footprint: recordOf({ reads: resources, writes: resources }),
    attributes: [{ kind: 'map', names: [], others: 'any', field: () => ATTRIBUTE }],
    tainted: [{ kind: 'bool' }],
    repeats: [{ kind: 'number' }],
    caller: [{ kind: 'string' }],
    roles: listOf([{ kind: 'string' }]),
    tool: [{ kind: 'string', values: names }],
    now: [{ kind: 'other' }],
    session: [{ kind: 'string' }],
    [TOOLS]: [{ kind: 'map', names, others: 'none', field: argumentsOf }],
  };
  const { tree, valueFor } = compileIn(environment, source, scope, result);
  const used = new Set(namesIn(tree));
  function evaluate(facts: PolicyFacts): Value {
    const { attributes = {}, repeats = 0, caller = '', roles = [], now, session = '' } = facts;
    recall = facts.last;
    try {
      return valueFor({
        args: used.has('args') && toCel(facts.args),
        attributes: used.has('attributes') && toCel(attributes),
        repeats: BigInt(repeats),
        caller,
        roles,
        footprint: facts.footprint,
        tainted: facts.tainted,
        tool: facts.tool,
        now: used.has('now') && now !== undefined ? Timestamp.at(now) : undefined,
        session,
      });
    } finally {
      recall = undefined;
    }
  }
  return Object.assign(evaluate, { tree, usesLast: used.has('last()') });
}

/** Parses a CEL condition, and checks it against its rule's tools. Throws if it is not sound. */
export function compileCondition(source: string, tools: RuleTools): Condition {
  const condition = compileExpression(source, tools, TRUTH);
  const { selected } = tools;
  if (selected.length > 0 && !selected.some(({ name }) => mayHoldFor(condition.tree, name))) {
    throw new Error('it holds for none of the tools that the rule selects');
  }
  return condition;
}

/** The same for a limit's `sum` or `max`, which it gives in billionths. */
export const compileAmount = (source: string, tools: RuleTools): Expression<bigint> =>
  compileExpression(source, tools, AMOUNT);

/** The same for a limit's `per`. */
export const compileKey = (source: string, tools: RuleTools): Expression<Json> =>
  compileExpression(source, tools, KEY);

/**
 * A CEL condition over named JSON values, each with its JSON Schema. It throws if it is unsound, or
 * cannot be evaluated.
 */
export function compilePredicate<Name extends string>(
  source: string,
  schemas: Readonly<Record<Name, JsonObject>>,
): (values: Readonly<Record<Name, Json>>) => boolean {
  const known = language();
  const names = Object.keys(schemas) as Name[];
  for (const name of names) known.registerVariable(name, 'dyn');
  const scope = Object.fromEntries(names.map((name) => [name, shapeOfSchema(schemas[name])]));
  const { valueFor } = compileIn(known, source, scope, TRUTH);
  return (values) => valueFor(Object.fromEntries(names.map((name) => [name, toCel(values[name])])));
}
