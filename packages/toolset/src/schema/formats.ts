import { parseJson } from '@tollgate/types/internal';
import { fullFormats } from 'ajv-formats/dist/formats.js';
import { z } from 'zod';
import { formatNamed } from './vocabulary.ts';
import type { Format } from './vocabulary.ts';

type Test = (value: string | number) => boolean;
type TextCheck = RegExp | ((text: string) => boolean);

const anything: Test = () => true;

/** A format for text says nothing about a number. */
const ofText =
  (check: TextCheck): Test =>
  (value) =>
    typeof value !== 'string' || (check instanceof RegExp ? check.test(value) : check(value));

function fromAjv(name: keyof typeof fullFormats): Test {
  const format = fullFormats[name] as TextCheck | { readonly validate: TextCheck };
  return ofText('validate' in format ? format.validate : format);
}

const fromZod = (schema: z.ZodType): Test => ofText((text) => schema.safeParse(text).success);

/** The international form of a format has any letter where the plain one has `standIn`. */
const international = (plain: Test, standIn: string): Test =>
  ofText((text) => plain(text.replace(/[\u{a0}-\u{10ffff}]/gu, standIn)));

function integer(bits: number, wrap: 'asIntN' | 'asUintN'): Test {
  return (value) => {
    const isWhole =
      typeof value === 'number' ? Number.isInteger(value) : /^-?\d{1,20}$/.test(value);
    return isWhole && BigInt[wrap](bits, BigInt(value)) === BigInt(value);
  };
}

const signed = (bits: number): Test => integer(bits, 'asIntN');
const unsigned = (bits: number): Test => integer(bits, 'asUintN');
const uuid = (version: 1 | 3 | 4 | 5 | 6 | 7 | 8): Test =>
  fromZod(z.uuid({ version: `v${version}` }));
const ip: Test = (value) => TESTS.ipv4(value) || TESTS.ipv6(value);
const decimal = ofText(/^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i);

const TESTS: Record<Format, Test> = {
  date: fromAjv('date'),
  time: fromAjv('time'),
  'date-time': fromAjv('date-time'),
  'iso-time': fromAjv('iso-time'),
  'iso-date-time': fromAjv('iso-date-time'),
  duration: fromAjv('duration'),
  email: fromAjv('email'),
  'idn-email': international(fromAjv('email'), 'a'),
  hostname: fromAjv('hostname'),
  'idn-hostname': international(fromAjv('hostname'), 'a'),
  ipv4: fromAjv('ipv4'),
  ipv6: fromAjv('ipv6'),
  ip,
  ipvanyaddress: ip,
  uri: fromAjv('uri'),
  'uri-reference': fromAjv('uri-reference'),
  'uri-template': fromAjv('uri-template'),
  iri: international(fromAjv('uri'), '%41'),
  'iri-reference': international(fromAjv('uri-reference'), '%41'),
  // ajv's own refuses `localhost` and private addresses, and can backtrack for minutes.
  url: ofText((text) => !/\s/.test(text) && URL.canParse(text)),
  uuid: fromAjv('uuid'),
  guid: fromZod(z.guid()),
  uuid1: uuid(1),
  uuid3: uuid(3),
  uuid4: uuid(4),
  uuid5: uuid(5),
  uuid6: uuid(6),
  uuid7: uuid(7),
  uuid8: uuid(8),
  'json-pointer': fromAjv('json-pointer'),
  'relative-json-pointer': fromAjv('relative-json-pointer'),
  'json-string': ofText((text) => parseJson(text) !== undefined),
  regex: fromAjv('regex'),
  byte: fromAjv('byte'),
  base64: fromZod(z.base64()),
  base64url: ofText(/^[\w-]*={0,2}$/),
  float: decimal,
  double: decimal,
  decimal,
  int: signed(64),
  int8: signed(8),
  int16: signed(16),
  int32: signed(32),
  int64: signed(64),
  uint: unsigned(64),
  uint8: unsigned(8),
  uint16: unsigned(16),
  uint32: unsigned(32),
  uint64: unsigned(64),
  // These only say what a text is for.
  binary: anything,
  password: anything,
  path: anything,
  'file-path': anything,
  'directory-path': anything,
};

/** Whether a value has a format. One that is not known is left to the `pattern` beside it. */
export function formatTest(name: string): Test {
  const format = formatNamed(name);
  return format ? TESTS[format] : anything;
}
