import type { ASTNode, Environment } from '@marcbachmann/cel-js';
import { isJsonObject } from '@tollgate/types/internal';
import type { CallFacts, Json, JsonObject } from '@tollgate/types';
import type { CatalogEntry } from '../catalog/entry.ts';
import { clip } from '../clip.ts';
import { withTimeLimit } from '../time-limit.ts';
import { checkTruth } from './cel/check.ts';
import type { Scope } from './cel/check.ts';
import { language, messageAsWritten, parse } from './cel/language.ts';
import { checkLongLiterals } from './cel/long-literals.ts';
import { shapeOfSchema } from './cel/schema-shape.ts';
import { ANY, listOf, recordOf } from './cel/shape.ts';
import type { Shape } from './cel/shape.ts';
import { resourceShape } from './footprint-shape.ts';

/** A compiled `when`. It throws if it cannot be evaluated for a call. */
export type Condition = (facts: CallFacts) => boolean;

/** Only patterns and loops can make a condition cost much more than the arguments' size. */
const MAY_BE_SLOW = /\b(matches|all|exists|exists_one|filter|map)\b/;
const MAX_SUMMARY_CHARACTERS = 200;

const ATTRIBUTE: Shape = [{ kind: 'string' }, { kind: 'number' }, { kind: 'bool' }];

let environment: Environment | undefined;

/** The evaluator reads an object's type from its `constructor` key, which a model could set. */
function toCel(value: Json): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  if (!isJsonObject(value)) return value;
  return new Map(Object.entries(value).map(([key, member]) => [key, toCel(member)]));
}

/** The evaluator's messages go on to quote the source, over several lines. */
export function summaryOf(error: unknown): string {
  return clip(messageAsWritten(error).split('\n', 1).join(''), MAX_SUMMARY_CHARACTERS);
}

function typeChecked(known: Environment, source: string): ReturnType<typeof parse> {
  try {
    const parsed = parse(known, source);
    const { error, type } = parsed.check();
    if (error) throw error;
    if (type === 'bool' || type === 'dyn') return parsed;
    throw new Error(`it gives a ${String(type)}, not true or false`);
  } catch (cause) {
    throw new Error(summaryOf(cause), { cause });
  }
}

function compileIn(
  known: Environment,
  source: string,
  scope: Scope,
): { readonly tree: ASTNode; readonly holds: (values: object) => boolean } {
  const evaluate = typeChecked(known, source);
  checkTruth(evaluate.ast, scope);
  checkLongLiterals(evaluate.ast);
  const mayBeSlow = MAY_BE_SLOW.test(source);
  const holds = (values: object): boolean => {
    const run = (): unknown => evaluate(values);
    const value = mayBeSlow ? withTimeLimit(run) : run();
    if (typeof value !== 'boolean') throw new Error('it gave neither true nor false');
    return value;
  };
  return { tree: evaluate.ast, holds };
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

/**
 * Parses a CEL condition, and checks it against the tools that its rule selects out of all that
 * there are. Throws if it is not sound. A rule that selects none is checked only by itself.
 */
export function compileCondition(
  source: string,
  selected: readonly CatalogEntry[],
  all: readonly CatalogEntry[],
): Condition {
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
    .registerVariable('tool', 'string');
  const resources = listOf(selected.length > 0 ? selected.flatMap(resourceShape) : ANY);
  const { tree, holds } = compileIn(environment, source, {
    args: argumentsShape(selected),
    footprint: recordOf({ reads: resources, writes: resources }),
    attributes: [{ kind: 'map', names: [], others: 'any', field: () => ATTRIBUTE }],
    tainted: [{ kind: 'bool' }],
    repeats: [{ kind: 'number' }],
    caller: [{ kind: 'string' }],
    roles: listOf([{ kind: 'string' }]),
    tool: [{ kind: 'string', values: all.map(({ name }) => name) }],
  });
  if (selected.length > 0 && !selected.some(({ name }) => mayHoldFor(tree, name))) {
    throw new Error('it holds for none of the tools that the rule selects');
  }
  return ({
    args,
    attributes = {},
    repeats = 0,
    caller = '',
    roles = [],
    footprint,
    tainted,
    tool,
  }) =>
    holds({
      args: toCel(args),
      attributes: toCel(attributes),
      repeats: BigInt(repeats),
      caller,
      roles,
      footprint,
      tainted,
      tool,
    });
}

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
  const { holds } = compileIn(known, source, scope);
  return (values) => holds(Object.fromEntries(names.map((name) => [name, toCel(values[name])])));
}
