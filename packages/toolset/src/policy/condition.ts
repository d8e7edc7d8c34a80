import { Environment } from '@marcbachmann/cel-js';
import { isJsonObject, messageOf } from '@tollgate/types';
import type { CallFacts, Json } from '@tollgate/types';

/** A compiled `when`. It throws if it cannot be evaluated for a call. */
export type Condition = (facts: CallFacts) => boolean;

let environment: Environment | undefined;

function newEnvironment(): Environment {
  return new Environment()
    .registerVariable('args', 'dyn')
    .registerVariable('footprint', 'map<string, list<string>>')
    .registerVariable('tainted', 'bool')
    .registerVariable('caller', 'string')
    .registerVariable('tool', 'string');
}

/** The evaluator reads an object's type from its `constructor` key, which a model could set. */
function toCel(value: Json): unknown {
  if (Array.isArray(value)) return value.map(toCel);
  if (!isJsonObject(value)) return value;
  return new Map(Object.entries(value).map(([key, member]) => [key, toCel(member)]));
}

/** The evaluator's messages go on to quote the source, over several lines. */
export function summaryOf(error: unknown): string {
  return messageOf(error).split('\n', 1).join('');
}

/** Parses and type-checks a CEL expression. Throws if it is not a sound condition. */
export function compileCondition(source: string): Condition {
  environment ??= newEnvironment();
  const { valid, type, error } = environment.check(source);
  if (!valid) throw new Error(summaryOf(error));
  if (type !== 'bool' && type !== 'dyn')
    throw new Error(`it gives a ${String(type)}, not true or false`);
  const evaluate = environment.parse(source);
  return ({ args, footprint, tainted, caller = '', tool }) => {
    const value: unknown = evaluate({ args: toCel(args), footprint, tainted, caller, tool });
    if (typeof value !== 'boolean') throw new Error('it gave neither true nor false');
    return value;
  };
}
