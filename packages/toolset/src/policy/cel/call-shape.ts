import { parseDouble, toInt, toUint } from './numbers.ts';
import { checkPattern, matches } from './pattern.ts';
import { ANY, describe, exactly, listOf, literalsIn } from './shape.ts';
import type { Scalar, Shape } from './shape.ts';
import { lowerAscii, trim, upperAscii } from './text.ts';
import { CLOCK_FIELDS, Duration, Timestamp } from './time.ts';

const NUMBER: Shape = [{ kind: 'number' }];
const STRING: Shape = [{ kind: 'string' }];
const OTHER: Shape = [{ kind: 'other' }];

/** The letters that a pattern such as `^src/` requires at the start. */
const REQUIRED_START = /^(?:\^|\\A)([\w/:-]+)(?![?*{])[^|]*$/;

/** The functions that test a string against another. */
export const TEXT_TESTS = new Map<string, (text: string, part: string) => boolean>([
  ['startsWith', (text, part) => text.startsWith(part)],
  ['endsWith', (text, part) => text.endsWith(part)],
  ['contains', (text, part) => text.includes(part)],
  ['matches', matches],
]);

const CHANGES = new Map([
  ['lowerAscii', { change: lowerAscii, description: 'in lower case' }],
  ['upperAscii', { change: upperAscii, description: 'in upper case' }],
  ['trim', { change: trim, description: 'trimmed' }],
]);

const CONVERSIONS = new Map<string, readonly [(text: string) => unknown, Shape]>([
  ['int', [toInt, NUMBER]],
  ['uint', [toUint, NUMBER]],
  ['double', [parseDouble, NUMBER]],
  ['timestamp', [(text) => Timestamp.parse(text), OTHER]],
  ['duration', [(text) => Duration.parse(text), OTHER]],
]);

const RESULTS = new Map<string, Shape>([
  ['size', NUMBER],
  ['string', STRING],
  ['substring', STRING],
  ['join', STRING],
  ['split', listOf(STRING)],
]);

const textsIn = (shape: Shape): string[] =>
  literalsIn(shape).filter((one) => typeof one === 'string');

function stringsOf(label: string, shape: Shape): Scalar[] {
  const strings = shape.filter((variant): variant is Scalar => variant.kind === 'string');
  if (strings.length > 0 || shape.length === 0) return strings;
  throw new Error(`${label} is ${describe(shape)}, not a string`);
}

/** Throws if no string of a shape could pass a test, such as `startsWith`, with a written part. */
export function checkTextTest(name: string, label: string, shape: Shape, parts: Shape): void {
  const strings = stringsOf(label, shape);
  for (const part of textsIn(parts)) {
    const start =
      name === 'startsWith' ? part : name === 'matches' && REQUIRED_START.exec(part)?.[1];
    const mayPass = ({ values, only }: Scalar): boolean => {
      if (values) return values.some((value) => TEXT_TESTS.get(name)?.(String(value), part));
      if (name !== 'matches' && only?.mayHold?.(part) === false) return false;
      return !start || (only?.mayStartWith?.(start) ?? true);
    };
    if (strings.length === 0 || strings.some(mayPass)) continue;
    throw new Error(
      `${label} is ${describe(strings)}, so ${name}(${JSON.stringify(part)}) never holds`,
    );
  }
}

function changed(
  { values, only }: Scalar,
  change: (text: string) => string,
  description: string,
): Shape {
  if (values) return values.flatMap((value) => exactly(change(String(value))));
  const isKept = (text: unknown): boolean => change(String(text)) === text;
  if (change === trim) return [{ kind: 'string', only: { description, admits: isKept } }];
  // What is known of the string is known of it in lower case too, where no rule needs a capital.
  const before = change === lowerAscii && only?.mayStartWith ? only : undefined;
  return [
    {
      kind: 'string',
      only: {
        description: before ? `${before.description}, ${description}` : description,
        admits: (text) => isKept(text) && (before?.admits(text) ?? true),
        mayStartWith: (start) => isKept(start) && (before?.mayStartWith?.(start) ?? true),
        mayHold: isKept,
      },
    },
  ];
}

/** What a function gives for `subject`, which is called `label`. Throws for a faulty literal. */
export function callShape(
  name: string,
  label: string,
  subject: Shape,
  others: readonly Shape[],
): Shape {
  const written = others.flatMap(textsIn);
  if (name === 'matches') written.forEach(checkPattern);
  if (Object.hasOwn(CLOCK_FIELDS, name))
    for (const zone of written) new Timestamp(0n).clockIn(zone);
  const { change, description = '' } = CHANGES.get(name) ?? {};
  if (change) return stringsOf(label, subject).flatMap((one) => changed(one, change, description));

  const [convert, converted] = CONVERSIONS.get(name) ?? [];
  // One value of an enum may be a word such as "auto", which the condition tests for first.
  if (subject.length === 1) for (const text of textsIn(subject)) convert?.(text);
  const isJsonNumber =
    subject.length > 0 && subject.every((one) => one.kind === 'number' && one.only);
  if (name === 'type' && isJsonNumber) return [{ kind: 'type', values: ['double'] }];
  return converted ?? RESULTS.get(name) ?? ANY;
}
