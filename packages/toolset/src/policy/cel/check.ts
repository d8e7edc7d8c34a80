// CEL takes a comparison that can never hold for false, and a rule that denies would then let every
// call through. So each expression is followed once, with shapes in place of values.
import { serialize } from '@marcbachmann/cel-js';
import type { ASTNode } from '@marcbachmann/cel-js';
import { UnsignedInt } from '@marcbachmann/cel-js/evaluator';
import { clip } from '../../clip.ts';
import { callShape, checkTextTest, TEXT_TESTS } from './call-shape.ts';
import { fieldOf } from './fields.ts';
import { nameAsWritten, operandsOf } from './language.ts';
import { toInt } from './numbers.ts';
import {
  ANY,
  common,
  describe,
  exactly,
  isOpen,
  isScalar,
  itemsOf,
  listOf,
  literalsIn,
} from './shape.ts';
import type { Shape } from './shape.ts';

/** The shapes of variables, by name. */
export type Scope = Readonly<Record<string, Shape>>;

const MAX_QUOTE_CHARACTERS = 80;
const BOOL: Shape = [{ kind: 'bool' }];
const LOOPS = new Set(['all', 'exists', 'exists_one', 'filter', 'map']);
const NUMBER_TYPES = new Set(['int', 'uint', 'double']);

/** The library leaves these out of a map that an expression builds. */
const DROPPED_KEYS = new Set<unknown>(['__proto__', 'constructor', 'prototype']);

const quote = (node: ASTNode): string => clip(nameAsWritten(serialize(node)), MAX_QUOTE_CHARACTERS);

/** A value that is written out, and so is meant to be possible. */
function isWritten(node: ASTNode): boolean {
  return node.op === 'value' || (node.op === '-_' && isWritten(node.args));
}

/** `args.note != null` is a common guard, and harmless where the schema has no null. */
function checkEqual(node: ASTNode, shape: Shape, other: Shape): void {
  const isNull = other.every(({ kind }) => kind === 'null');
  if (isNull || shape.length === 0) return;
  if (common(shape, other).length === 0) {
    throw new Error(`${quote(node)} is ${describe(shape)}, and never ${describe(other)}`);
  }
}

function checkEquality(left: ASTNode, right: ASTNode, scope: Scope): void {
  const [subject, object] = isWritten(left) || left.op === 'list' ? [right, left] : [left, right];
  const shape = shapeOf(subject, scope);
  checkEqual(subject, shape, shapeOf(object, scope));
  if (object.op !== 'list') return;
  const items = itemsOf(shape);
  for (const item of object.args) checkMember(subject, items, shapeOf(item, scope));
}

function checkMember(collection: ASTNode, members: Shape, member: Shape): void {
  if (members.length === 0 || member.length === 0 || common(members, member).length > 0) return;
  throw new Error(`${quote(collection)} holds ${describe(members)}, and never ${describe(member)}`);
}

/** What `in` looks through, and a loop runs over: a list's items or a map's keys. */
function membersOf(node: ASTNode, shape: Shape): Shape {
  if (shape.length > 0 && shape.every(isScalar)) {
    throw new Error(`${quote(node)} is ${describe(shape)}, not a list or a map`);
  }
  const keys = shape
    .filter((variant) => variant.kind === 'map')
    .flatMap((map) => (isOpen(map) ? ANY : map.names.flatMap(exactly)));
  return [...itemsOf(shape), ...keys];
}

function checkIn(member: ASTNode, collection: ASTNode, scope: Scope): void {
  const [sought, shape] = [shapeOf(member, scope), shapeOf(collection, scope)];
  if (collection.op === 'list' || collection.op === 'map') {
    const written =
      collection.op === 'list' ? collection.args : collection.args.map(([key]) => key);
    if (isWritten(member)) return;
    // The library finds 1 in [1.0], and not in [1u].
    const unsigned = written.find(({ args }) => args instanceof UnsignedInt);
    if (unsigned && !quote(member).startsWith('uint(')) {
      throw new Error(`write ${quote(unsigned)} without its u`);
    }
    for (const one of written) checkEqual(member, sought, shapeOf(one, scope));
  } else if (
    isName(member) &&
    shape.some(({ kind }) => kind === 'map') &&
    itemsOf(shape).length === 0
  ) {
    fieldOf(shape, member.args, quote(collection));
  } else {
    checkMember(collection, membersOf(collection, shape), sought);
  }
}

const isName = (node: ASTNode): node is ASTNode & { op: 'value'; args: string } =>
  node.op === 'value' && typeof node.args === 'string';

function checkOrder(left: ASTNode, right: ASTNode, scope: Scope): void {
  const [one, other] = [shapeOf(left, scope), shapeOf(right, scope)];
  if (one.length === 0 || other.length === 0) return;
  if (!one.some(({ kind }) => other.some((variant) => variant.kind === kind))) {
    const sides = `${quote(left)} is ${describe(one)}`;
    throw new Error(`${sides}, and cannot be compared with ${describe(other)}`);
  }
  const digits = [left, right].filter(isName).find(({ args }) => /^-?\d+(\.\d+)?$/.test(args));
  if (digits) {
    const advice = 'compare numbers, as in double(args.amount) > 100';
    throw new Error(`${quote(digits)} is text, in which "9" comes after "10"; ${advice}`);
  }
}

function indexed(owner: ASTNode, index: ASTNode, scope: Scope): Shape {
  const [shape, key] = [shapeOf(owner, scope), shapeOf(index, scope)];
  if (owner.op === 'map') checkIn(index, owner, scope);
  if (isName(index)) return fieldOf(shape, index.args, quote(owner));
  const members = membersOf(owner, shape);
  return shape.some(({ kind }) => kind === 'map') || key.length === 0 ? ANY : members;
}

function checkMap(entries: readonly (readonly [ASTNode, ASTNode])[]): void {
  const keys = entries.flatMap(([key]) => (key.op === 'value' ? [String(key.args)] : []));
  const lost = keys.find((key, index) => DROPPED_KEYS.has(key) || keys.indexOf(key) < index);
  if (lost !== undefined) throw new Error(`the map would lose its key "${lost}"`);
}

function literal(node: ASTNode & { op: 'value' }, sign = 1n): Shape {
  const value = node.args;
  if (typeof value === 'bigint') return exactly(toInt(sign * value));
  if (typeof value === 'number') return exactly(Number(sign) * value);
  if (value instanceof Uint8Array) {
    if (/[^\0-\x7f]/.test(node.input.slice(node.start, node.end))) {
      throw new Error("write bytes that are not ASCII as bytes('…'), or with \\x");
    }
    return [{ kind: 'other' }];
  }
  return exactly(typeof value === 'object' && value !== null ? value.value : value);
}

function sum(left: Shape, right: Shape): Shape {
  const [one, other] = [left, right].map((shape) => {
    const [variant, ...others] = shape;
    const isOneText =
      variant?.kind === 'string' && variant.values?.length === 1 && others.length === 0;
    return isOneText ? String(literalsIn(shape)[0]) : undefined;
  });
  if (one !== undefined && other !== undefined) return exactly(one + other);
  const areLists = [...left, ...right].every(({ kind }) => kind === 'list');
  return areLists ? listOf(itemsOf([...left, ...right])) : ANY;
}

/** The sides of an equality, each way round. */
const sidesOf = (node: ASTNode): (readonly [ASTNode, ASTNode])[] =>
  node.op === '==' || node.op === '!=' ? [node.args, [node.args[1], node.args[0]]] : [];

/** Under this name, which no variable can have, a scope maps each tool to its arguments. */
export const TOOLS = 'last()';

function checkLast([tool, args]: readonly ASTNode[], scope: Scope): Shape {
  const tools = scope[TOOLS] ?? ANY;
  if (args) shapeOf(args, scope);
  for (const one of tool?.op === 'list' ? tool.args : [tool ?? []].flat()) {
    checkEqual(one, shapeOf(one, scope), [{ kind: 'string' }, ...listOf(ANY)]);
    if (!isName(one)) continue;
    const names = literalsIn(membersOf(one, tools));
    const mayBeMore = tools.some((variant) => variant.kind === 'map' && isOpen(variant));
    if (!mayBeMore && !names.includes(one.args))
      throw new Error(`${quote(one)} names no known tool (there are: ${names.join(', ')})`);
    for (const [key, value] of args?.op === 'map' ? args.args : []) {
      if (!isName(key)) continue;
      const field = fieldOf(fieldOf(tools, one.args, ''), key.args, `a call of ${one.args}`);
      checkEqual(key, field, shapeOf(value, scope));
    }
  }
  if (tool?.op === 'list' && tool.args.length === 0) throw new Error('last([]) names no tool');
  return ANY;
}

function called(name: string, operands: readonly ASTNode[], scope: Scope): Shape {
  if (name === 'last') return checkLast(operands, scope);
  const [subject, variable, ...rest] = operands;
  if (subject && variable?.op === 'id' && (name === 'bind' || LOOPS.has(name))) {
    const [first = subject, body = subject] = rest;
    const within = (shape: Shape): Scope => ({ ...scope, [variable.args]: shape });
    if (name === 'bind') return shapeOf(body, within(shapeOf(first, scope)));
    const members = membersOf(subject, shapeOf(subject, scope));
    // Each item of a written list is meant to be possible, as it is after `in`.
    for (const item of subject.op === 'list' ? subject.args : []) {
      for (const [one, other] of rest.flatMap(sidesOf)) {
        const isCompared = one.op === 'id' && one.args === variable.args && !isWritten(other);
        if (isCompared) checkEqual(other, shapeOf(other, within(members)), shapeOf(item, scope));
      }
    }
    const results = rest.map((one) => shapeOf(one, within(members.length > 0 ? members : ANY)));
    if (name === 'map') return listOf(results.at(-1) ?? ANY);
    return name === 'filter' ? listOf(members) : BOOL;
  }
  const [shape = ANY, ...others] = operands.map((operand) => shapeOf(operand, scope));
  const label = subject ? quote(subject) : name;
  if (TEXT_TESTS.has(name) && subject && variable && !isWritten(subject)) {
    // Of the values that an argument can have, not each need be found in another.
    const isArgument = variable.op === '.' || variable.op === '[]';
    checkTextTest(name, label, shape, isArgument ? ANY : (others[0] ?? ANY));
  }
  return callShape(name, label, shape, others);
}

/** All that an expression could give. Throws if it reads what cannot be there. */
export function shapeOf(node: ASTNode, scope: Scope): Shape {
  switch (node.op) {
    case 'value':
      return literal(node);
    case 'id':
      if (Object.hasOwn(scope, node.args)) return scope[node.args] ?? ANY;
      return NUMBER_TYPES.has(node.args) ? [{ kind: 'type', values: [node.args] }] : ANY;
    case '.':
      return fieldOf(shapeOf(node.args[0], scope), node.args[1], quote(node.args[0]));
    case '[]':
      return indexed(...node.args, scope);
    case 'call':
    case 'rcall':
      return called(nameAsWritten(node.args[0]), operandsOf(node), scope);
    case 'list':
      return listOf(node.args.flatMap((item) => shapeOf(item, scope)));
    case '==':
    case '!=':
      checkEquality(...node.args, scope);
      return BOOL;
    case 'in':
      checkIn(...node.args, scope);
      return BOOL;
    case '<':
    case '<=':
    case '>':
    case '>=':
      checkOrder(...node.args, scope);
      return BOOL;
    case '?:':
      checkTruth(node.args[0], scope);
      return [...shapeOf(node.args[1], scope), ...shapeOf(node.args[2], scope)];
    case '&&':
    case '||':
    case '!_':
      for (const operand of operandsOf(node)) checkTruth(operand, scope);
      return BOOL;
    case '+':
      return sum(shapeOf(node.args[0], scope), shapeOf(node.args[1], scope));
    default:
      if (node.op === '-_' && node.args.op === 'value') return literal(node.args, -1n);
      if (node.op === 'map') checkMap(node.args);
      for (const operand of operandsOf(node)) shapeOf(operand, scope);
      return ANY;
  }
}

/** Throws if a condition reads what cannot be there, or has a part that can never hold. */
export function checkTruth(node: ASTNode, scope: Scope): void {
  const shape = shapeOf(node, scope);
  if (shape.length > 0 && !shape.some(({ kind }) => kind === 'bool')) {
    throw new Error(`${quote(node)} is ${describe(shape)}, not true or false`);
  }
}
