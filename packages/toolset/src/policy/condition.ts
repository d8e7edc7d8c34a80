import { Environment } from '@marcbachmann/cel-js';
import type { ASTNode } from '@marcbachmann/cel-js';
import { isJsonObject, messageOf } from '@tollgate/types/internal';
import type { CallFacts, Json } from '@tollgate/types';
import { clip } from '../clip.ts';
import { withTimeLimit } from '../time-limit.ts';

/** A compiled `when`. It throws if it cannot be evaluated for a call. */
export type Condition = (facts: CallFacts) => boolean;

/** A JSON number is a double, which CEL cannot mix with an integer, as in `args.amount * 2`. */
const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};

/** Only patterns and loops can make a condition cost much more than the arguments' size. */
const MAY_BE_SLOW = /\b(matches|all|exists|exists_one|filter|map)\b/;
const MAX_SUMMARY_CHARACTERS = 200;

let environment: Environment | undefined;

function newEnvironment(): Environment {
  const created = new Environment({ homogeneousAggregateLiterals: false });
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (left: unknown, right: unknown): number => apply(Number(left), Number(right));
    created.registerOperator(`double ${operator} int: double`, mixed);
    created.registerOperator(`int ${operator} double: double`, mixed);
  }
  return created;
}

/** The evaluator reads an object's type from its `constructor` key, which a model could set. */
function toCel(value: Json): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  if (!isJsonObject(value)) return value;
  return new Map(Object.entries(value).map(([key, member]) => [key, toCel(member)]));
}

/** The evaluator's messages go on to quote the source, over several lines. */
export function summaryOf(error: unknown): string {
  return clip(messageOf(error).split('\n', 1).join(''), MAX_SUMMARY_CHARACTERS);
}

/** Throws for a pattern that does not compile, which the evaluator would find only in a call. */
function checkPatterns(tree: unknown): void {
  if (Array.isArray(tree)) return tree.forEach(checkPatterns);
  if (!isJsonObject(tree)) return;
  const node = tree as unknown as ASTNode;
  const [pattern] = node.op === 'rcall' && node.args[0] === 'matches' ? node.args[2] : [];
  if (pattern?.op === 'value') RegExp(String(pattern.args));
  checkPatterns(node.args);
}

function compileIn(known: Environment, source: string): (values: object) => boolean {
  const { valid, type, error } = known.check(source);
  if (!valid) throw new Error(summaryOf(error));
  if (type !== 'bool' && type !== 'dyn')
    throw new Error(`it gives a ${String(type)}, not true or false`);
  const evaluate = known.parse(source);
  checkPatterns(evaluate.ast);
  const mayBeSlow = MAY_BE_SLOW.test(source);
  return (values) => {
    const run = (): unknown => evaluate(values);
    const value = mayBeSlow ? withTimeLimit(run) : run();
    if (typeof value !== 'boolean') throw new Error('it gave neither true nor false');
    return value;
  };
}

/** Parses and type-checks a CEL expression. Throws if it is not a sound condition. */
export function compileCondition(source: string): Condition {
  environment ??= newEnvironment()
    .registerVariable('args', 'dyn')
    .registerVariable({
      name: 'footprint',
      schema: { reads: 'list<string>', writes: 'list<string>' },
    })
    .registerVariable('tainted', 'bool')
    .registerVariable('caller', 'string')
    .registerVariable('tool', 'string');
  const holds = compileIn(environment, source);
  return ({ args, footprint, tainted, caller = '', tool }) =>
    holds({ args: toCel(args), footprint, tainted, caller, tool });
}

/** A CEL condition over named JSON values. It throws if it is unsound, or cannot be evaluated. */
export function compilePredicate<Name extends string>(
  source: string,
  names: readonly Name[],
): (values: Readonly<Record<Name, Json>>) => boolean {
  const known = newEnvironment();
  for (const name of names) known.registerVariable(name, 'dyn');
  const holds = compileIn(known, source);
  return (values) => holds(Object.fromEntries(names.map((name) => [name, toCel(values[name])])));
}
