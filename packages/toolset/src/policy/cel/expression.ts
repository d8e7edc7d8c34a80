import type { ASTNode, Environment, ParseResult } from '@marcbachmann/cel-js';
import type { Json } from '@tollgate/types';
import { billionthsOf } from '@tollgate/types/internal';
import { clip } from '../../clip.ts';
import { withTimeLimit } from '../../time-limit.ts';
import { checkTruth, shapeOf } from './check.ts';
import type { Scope } from './check.ts';
import { messageAsWritten, parse } from './language.ts';
import { checkLongLiterals } from './long-literals.ts';
import { describe, literalsIn } from './shape.ts';
import { fromCel } from './values.ts';

/** Only patterns and loops can make a condition cost much more than the arguments' size. */
const MAY_BE_SLOW = /\b(matches|all|exists|exists_one|filter|map)\b/;
const MAX_SUMMARY_CHARACTERS = 200;

/** What an expression must give. */
export interface Result<Value> {
  readonly description: string;
  /** The library's names of the types that will do, beside `dyn`. */
  readonly types: RegExp;
  /** Throws if it could never give one. */
  check(tree: ASTNode, scope: Scope): void;
  read(value: unknown): Value;
}

export const TRUTH: Result<boolean> = {
  description: 'true or false',
  types: /^bool$/,
  check: checkTruth,
  read(value) {
    if (typeof value !== 'boolean') throw new Error('it gave neither true nor false');
    return value;
  },
};

export const AMOUNT: Result<bigint> = {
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

export const KEY: Result<Json> = {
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

export const ANYTHING: Result<unknown> = {
  description: 'a value',
  types: /./,
  check: shapeOf,
  read: (value) => value,
};

/** The evaluator's messages go on to quote the source, over several lines. */
export function summaryOf(error: unknown): string {
  return clip(messageAsWritten(error).split('\n', 1).join(''), MAX_SUMMARY_CHARACTERS);
}

function typeChecked(
  known: Environment,
  source: string,
  { types, description }: Result<unknown>,
): ParseResult {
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

/** Parses and checks an expression, or throws. It is evaluated over its variables' values. */
export function compileIn<Value>(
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
