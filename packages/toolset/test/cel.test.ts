import { afterEach, describe, expect, test, vi } from 'vitest';
import { compilePolicy } from '../src/index.ts';
import { tool } from './harness.ts';

const known = { tools: [tool().entry], agents: ['main'] };
const FACTS = {
  ...{ tool: 'act', effect: 'external', risk: 'medium', agent: 'main', tainted: false },
  footprint: { reads: [], writes: [] },
};

const load = (when) => compilePolicy({ policy: [{ when, decision: 'allow' }] }, known);
/** `ask` is the default here, and a failing condition denies, so each gives its own answer. */
const result = async (when, x?, facts?) =>
  ({ allow: true, ask: false, deny: 'denied' })[
    (await load(when).decide({ ...FACTS, args: { x }, ...facts })).decision
  ];

describe('a pattern is RE2', () => {
  test.each([
    ['\\Adrop ', 'drop table', 'a drop table'],
    ['drop[[:space:]]', 'drop\ttable', 'drop:]'],
    ['users\\z', 'drop users', 'usersz'],
    ['^\\p{L}+$', 'Größe', 'p{L}'],
    ['(?i)drop', 'DROP', 'dorp'],
    ['(?s)a.b', 'a\nb', 'ab'],
    ['^.$', '😀', 'ab'],
    ['\\Qa.b\\E', 'a.b', 'axb'],
    ['(?P<verb>drop)\\b', 'drop it', 'dropped'],
  ])('%s matches %j, and not %j', async (pattern, yes, no) => {
    for (const when of [`args.x.matches(r'${pattern}')`, `matches(args.x, r'${pattern}')`]) {
      expect([await result(when, yes), await result(when, no)]).toEqual([true, false]);
    }
    const computed = 'args.x.all(pair, pair[0].matches(pair[1]))';
    expect(await result(computed, [[yes, pattern]])).toBe(true);
    expect(await result(computed, [[no, pattern]])).toBe(false);
  });

  test.each([
    ["args.x.matches('a(?=b)')", 'RE2'],
    ["args.x.matches('(?<!a)b')", 'RE2'],
    ["matches(args.x, r'(a)\\1')", 'RE2'],
    ["args.x.matches('a' + '(?!b)')", 'RE2'],
    ["['a', '(?!b)'].exists(one, args.x.matches(one))", 'RE2'],
    ["cel.bind(one, '(?!b)', args.x.matches(one))", 'RE2'],
    ["args.x.matches(tainted ? 'a' : '(?!b)')", 'RE2'],
    ["args.x.matches('\\bdrop\\b')", 'backspace'],
    ["args.x.matches('/^drop/i')", 'without slashes'],
  ])('%s is refused at start-up', (when, message) => {
    expect(() => load(when)).toThrow(message);
  });

  test('that an argument supplies denies if it is faulty', async () => {
    expect(await result("'ab'.matches(args.x)", 'a(?=b)')).toBe('denied');
  });

  test('does not backtrack', async () => {
    expect(await result("args.x.matches('^(a+)+$')", `${'a'.repeat(100)}!`)).toBe(false);
  });
});

describe.each(['UTC', 'America/New_York', 'Australia/Lord_Howe'])('on a host in %s', (zone) => {
  afterEach(() => void vi.unstubAllEnvs());

  test.each([
    ['2027-06-01T03:00:00.123456+00:00', "string(t) == '2027-06-01T03:00:00.123456Z'"],
    ['2027-06-01T03:00:00.000001Z', "t > timestamp('2027-06-01T03:00:00Z')"],
    ['2027-06-01T03:00:00+05:30', "t == timestamp('2027-05-31T21:30:00Z') && t.getHours() == 21"],
    // These clock times do not exist in New York and on Lord Howe.
    ['2027-03-14T02:30:00Z', "t.getHours('UTC') == 2 && t.getHours('Europe/London') == 2"],
    ['2027-10-03T02:15:00Z', "t.getMinutes('UTC') == 15"],
    ['2027-06-01T03:00:00Z', "t.getDayOfYear() == 151 && t.getDayOfYear('America/Lima') == 150"],
    ['2027-01-01T03:00:00Z', "t.getFullYear('-04:00') == 2026 && t.getMonth('-04:00') == 11"],
    ['2027-01-01T03:00:00Z', "t.getDate('-04:00') == 31 && t.getDayOfMonth() == 0"],
    ['2027-01-01T03:00:00Z', "t.getDayOfWeek() == 5 && t.getMinutes('Asia/Kathmandu') == 45"],
    [
      '0050-01-01T00:00:00Z',
      "t.getFullYear('Europe/Paris') == 50 && t.getSeconds('Europe/Paris') == 21",
    ],
    ['1969-12-31T23:59:59.5Z', 'int(t) == -1 && t.getMilliseconds() == 500'],
    ['2027-06-01T03:00:00Z', "t + duration('1ns') - t == duration('0.001us')"],
    ['2028-02-29T00:00:00Z', 'type(t) == google.protobuf.Timestamp && t in [timestamp(int(t))]'],
  ])('for %s, %s', async (time, when) => {
    vi.stubEnv('TZ', zone);
    expect(await result(`cel.bind(t, timestamp(args.x), ${when})`, time)).toBe(true);
  });
});

test.each([
  ['args.x.lowerAscii() == args.x', '\u212a'],
  ["args.x.upperAscii() == 'ßıA'", 'ßıa'],
  ["args.x.trim() == '\\ufeffa'", '\u0085 \ufeffa\u3000'],
  ["args.x.indexOf('b') == 2 && args.x.lastIndexOf('a') == 3", '😀aba'],
  ["args.x.indexOf('a', 2) == 3 && args.x.lastIndexOf('a', 2) == 1", '😀aba'],
  ["args.x.substring(1, 2) == 'a' && args.x.substring(size(args.x)) == ''", '😀ab'],
  ["args.x.split('') == ['😀', 'a'] && 'a b c'.split(' ', 2) == ['a', 'b c']", '😀a'],
  ["duration(args.x) + duration('1s') == duration('-0.5s')", '-1.5s'],
  ["string(duration(args.x)) == '5400.5s' && duration(args.x).getMinutes() == 90", '1h30m.5s'],
  ["duration(args.x) < duration('1ns')", '0'],
  ['int(args.x) == -1 && int(uint(7)) == 7', -1.9],
  ['int(args.x) == -9223372036854775808', '-9223372036854775808'],
  ["double(args.x) == 1500.0 && string(1.0 / 0.0) == '+Inf'", '1.5e3'],
])('%s holds for %j', async (when, x) => {
  expect(await result(when, x)).toBe(true);
});

const FAULTY = [
  ['timestamp', '2027-06-01T03:00:00'],
  ['timestamp', '2027-02-31T00:00:00Z'],
  ['timestamp', '2027-06-01T24:00:00Z'],
  ['timestamp', '2027-06-01T03:00:00+25:00'],
  ['timestamp', 'June 1, 2027 03:00:00'],
  ['timestamp', '0000-12-31T00:00:00Z'],
  ['duration', '1d'],
  ['duration', 'h'],
  ['duration', '9999999999999s'],
  ['int', ''],
  ['int', '0b11'],
  ['int', '9223372036854775808'],
  ['uint', ''],
  ['double', '0x10'],
  ['double', '1e999'],
  ['double', 'NaN'],
];

test.each(FAULTY)(
  '%s(%j) is refused as a literal, and denies as an argument',
  async (name, text) => {
    expect(() => load(`${name}('${text}') == ${name}(args.x)`)).toThrow(/not a valid condition/);
    expect(await result(`${name}(args.x) != ${name}(args.x)`, text)).toBe('denied');
  },
);

test.each([
  ['int(args.x) > 0', 1e30],
  ['uint(args.x) > 0u', -0.5],
  ['int(args.x) * 9223372036854775807 > 0', 2],
  ["timestamp(args.x) + duration('24h') > timestamp(0)", '9999-12-31T12:00:00Z'],
  ['timestamp(0).getHours(args.x) > 0', 'Mars/Olympus'],
  ["string(b'\\xff') == args.x", 'a'],
])('%s denies for %j', async (when, x) => {
  expect(await result(when, x)).toBe('denied');
});

test.each([
  ["timestamp(args.x).getHours('Europe/Pariss') > 17", 'time zone'],
  ['args.x < 9223372036854775808', 'overflow'],
  ["bytes(args.x) == b'é'", 'not ASCII'],
  ["args.x in {'constructor': 1}", 'lose its key'],
  ["{'a': 1, 'a': 2}[args.x] == 1", 'lose its key'],
  ['args.x in [1u, 2u]', 'without its u'],
  ['int(true) == 1', "overload for 'int(bool)'"],
])('%s is refused at start-up', (when, message) => {
  expect(() => load(when)).toThrow(message);
});

test('a condition reads repeats and roles, which default to none', async () => {
  expect(await result('repeats == 0 && roles == []')).toBe(true);
  const facts = { repeats: 2, roles: ['lead'] };
  expect(await result("repeats == 2 && repeats > 1.5 && 'lead' in roles", 0, facts)).toBe(true);
});

describe('a long number', () => {
  test.each([
    'args.x == 1790000000000000123',
    'args.x in [7, 1790000000000000123]',
    'args.x != -1152921504606847000',
    '[args.x].exists(id, id == 1790000000000000123u)',
    'args.x > 98765432109876.54',
  ])('that would not be compared as written is refused: %s', (when) => {
    expect(() => load(when)).toThrow(/too many digits to keep/);
  });

  test('is compared exactly as text, or as an int, and is never rounded to a double', async () => {
    const id = '1790000000000000123';
    expect(await result(`args.x == '${id}' && int(args.x) == ${id}`, id)).toBe(true);
    expect(await result(`int(args.x) == ${id}`, '1790000000000000124')).toBe(false);
    expect(await result('double(args.x) > 0', '+098765432109876.54')).toBe('denied');
  });
});
