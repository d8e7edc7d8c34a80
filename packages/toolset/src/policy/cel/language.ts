// cel-js parses, checks and evaluates. Many of its functions are JavaScript's, which differ from
// CEL's, and none can be overridden. So ours are registered under a prefix, and each parsed call of
// one is renamed.
import { Environment } from '@marcbachmann/cel-js';
import type { ASTNode, ParseResult } from '@marcbachmann/cel-js';
import { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { messageOf } from '@tollgate/types/internal';
import { parseDouble, toInt, toUint } from './numbers.ts';
import { matches } from './pattern.ts';
import * as text from './text.ts';
import { CLOCK_FIELDS, Duration, Timestamp, UNITS } from './time.ts';

type Overloads = Readonly<Record<string, (...operands: never[]) => unknown>>;
type Time = Timestamp | Duration;

const PREFIX = 'standard_';

const same = (value: unknown): unknown => value;
const uint = (value: bigint | number | string): UnsignedInt => new UnsignedInt(toUint(value));
const decode = (bytes: Uint8Array): string =>
  new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);

/** These take the place of all the library's functions of the same name. */
const REPLACED: Overloads = {
  'matches(string, string): bool': matches,
  'string.matches(string): bool': matches,
  'string.lowerAscii(): string': text.lowerAscii,
  'string.upperAscii(): string': text.upperAscii,
  'string.trim(): string': text.trim,
  'string.indexOf(string): int': text.indexOf,
  'string.indexOf(string, int): int': text.indexOf,
  'string.lastIndexOf(string): int': text.lastIndexOf,
  'string.lastIndexOf(string, int): int': text.lastIndexOf,
  'string.substring(int): string': text.substring,
  'string.substring(int, int): string': text.substring,
  'string.split(string): list<string>': text.split,
  'string.split(string, int): list<string>': text.split,
  'int(int): int': same,
  'int(uint): int': ({ value }: UnsignedInt) => toInt(value),
  'int(double): int': toInt,
  'int(string): int': toInt,
  'int(Timestamp): int': ({ seconds }: Timestamp) => seconds,
  'uint(uint): uint': same,
  'uint(int): uint': uint,
  'uint(double): uint': uint,
  'uint(string): uint': uint,
  'double(double): double': same,
  'double(int): double': Number,
  'double(uint): double': Number,
  'double(string): double': parseDouble,
  'string(string): string': same,
  'string(bool): string': String,
  'string(int): string': String,
  'string(uint): string': String,
  'string(double): string': (value: number) =>
    String(value).replace(/^Inf/, '+Inf').replace('inity', ''),
  'string(bytes): string': decode,
  'bytes.string(): string': decode,
  'string(Timestamp): string': String,
  'string(Duration): string': String,
  'timestamp(Timestamp): Timestamp': same,
  'timestamp(string): Timestamp': (written: string) => Timestamp.parse(written),
  'timestamp(int): Timestamp': (seconds: bigint) => new Timestamp(seconds * UNITS.s),
  'duration(Duration): Duration': same,
  'duration(string): Duration': (written: string) => Duration.parse(written),
};

/** The name in a signature. */
const NAME = /\w+(?=\()/;
const REPLACED_NAMES = new Set(Object.keys(REPLACED).map((signature) => NAME.exec(signature)?.[0]));

/** A JSON number is a double, which CEL cannot mix with an integer, as in `args.amount * 2`. */
const ARITHMETIC: Record<string, (left: number, right: number) => number> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
};

const TIME_COMPARISONS: Record<string, (left: Time, right: Time) => boolean> = {
  '==': (left, right) => left.nanos === right.nanos,
  '<': (left, right) => left.nanos < right.nanos,
  '<=': (left, right) => left.nanos <= right.nanos,
  '>': (left, right) => left.nanos > right.nanos,
  '>=': (left, right) => left.nanos >= right.nanos,
};

const TIME_ARITHMETIC = [
  ['Timestamp + Duration: Timestamp', Timestamp, 1n],
  ['Duration + Timestamp: Timestamp', Timestamp, 1n],
  ['Timestamp - Duration: Timestamp', Timestamp, -1n],
  ['Timestamp - Timestamp: Duration', Duration, -1n],
  ['Duration + Duration: Duration', Duration, 1n],
  ['Duration - Duration: Duration', Duration, -1n],
] as const;

const DURATION_FIELDS = {
  getHours: ({ nanos }: Duration) => nanos / UNITS.h,
  getMinutes: ({ nanos }: Duration) => nanos / UNITS.m,
  getSeconds: ({ nanos }: Duration) => nanos / UNITS.s,
  getMilliseconds: ({ nanos }: Duration) => nanos / UNITS.ms,
};

/** The library's timestamps are dates, which lose all that is finer than a millisecond. */
function addTime(language: Environment): void {
  for (const [signature, Result, sign] of TIME_ARITHMETIC) {
    language.registerOperator(
      signature,
      (left: Time, right: Time) => new Result(left.nanos + sign * right.nanos),
    );
  }
  for (const [operator, compare] of Object.entries(TIME_COMPARISONS)) {
    language.registerOperator(`Timestamp ${operator} Timestamp`, compare);
    language.registerOperator(`Duration ${operator} Duration`, compare);
  }
  for (const [name, read] of Object.entries(CLOCK_FIELDS)) {
    const field = (time: Timestamp, zone = 'UTC'): bigint => BigInt(read(time.clockIn(zone)));
    language.registerFunction(`Timestamp.${name}(): int`, field);
    language.registerFunction(`Timestamp.${name}(string): int`, field);
  }
  for (const [name, read] of Object.entries(DURATION_FIELDS)) {
    language.registerFunction(`Duration.${name}(): int`, read);
  }
  const protobuf: unknown = language.evaluate(
    `{'Timestamp': type(${PREFIX}timestamp(0)), 'Duration': type(${PREFIX}duration('0'))}`,
  );
  language.registerConstant(`${PREFIX}google`, 'map<string, map<string, type>>', { protobuf });
}

function newLanguage(): Environment {
  const language = new Environment({ homogeneousAggregateLiterals: false })
    .registerType('Timestamp', { ctor: Timestamp, fields: {} })
    .registerType('Duration', { ctor: Duration, fields: {} });
  for (const [signature, handler] of Object.entries(REPLACED)) {
    language.registerFunction(signature.replace(NAME, `${PREFIX}$&`), handler);
  }
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (left: unknown, right: unknown): number => apply(Number(left), Number(right));
    language.registerOperator(`double ${operator} int: double`, mixed);
    language.registerOperator(`int ${operator} double: double`, mixed);
  }
  addTime(language);
  return language;
}

let shared: Environment | undefined;

/** CEL with no variables yet. */
export const language = (): Environment => (shared ??= newLanguage()).clone();

/** A message of the library's or ours, about the names that the author wrote. */
export const messageAsWritten = (error: unknown): string => messageOf(error).replaceAll(PREFIX, '');

/** The name of a function, as the author wrote it. */
export const nameAsWritten = (name: string): string => name.replaceAll(PREFIX, '');

/** The expressions directly inside one. */
export function operandsOf({ op, args }: ASTNode): ASTNode[] {
  if (op === 'value' || op === 'id') return [];
  return [args].flat(2).filter((operand) => typeof operand !== 'string');
}

function rename(node: ASTNode): void {
  if (node.op === 'id' && node.args === 'google') Object.assign(node, { args: `${PREFIX}google` });
  if ((node.op === 'call' || node.op === 'rcall') && REPLACED_NAMES.has(node.args[0])) {
    node.args[0] = PREFIX + node.args[0];
  }
  operandsOf(node).forEach(rename);
}

/** Parses an expression, so that it calls CEL's own functions. */
export function parse(known: Environment, source: string): ParseResult {
  const parsed = known.parse(source);
  rename(parsed.ast);
  return parsed;
}
