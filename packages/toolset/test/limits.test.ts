import { billionthsOf, limitText } from '@tollgate/types/internal';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { Catalog, compilePolicy, defineCapability, Dispatcher } from '../src/index.ts';
import { consentOfEditor, StatelessGate, windowOf } from '../src/internal.ts';
import { harness, thrownBy, tool } from './harness.ts';

const NOW = Date.parse('2027-03-01T12:00:00Z');
const tools = [
  tool({
    name: 'refund',
    input: z.object({
      order: z.string(),
      amount: z.number(),
      note: z.any().optional(),
      card: z.string().meta({ writeOnly: true }).optional(),
    }),
  }),
  tool({ name: 'get_order', effect: 'read', input: z.object({ id: z.string() }) }),
  tool({ name: 'find_order', effect: 'read', input: z.object({ id: z.string() }) }),
];
const entries = tools.map(({ entry }) => entry);
const script = { ...tool({ name: 'sh' }).entry, commands: async () => ({ commands: [] }) };
const compile = (policy, defaultDecision = 'allow') =>
  compilePolicy({ policy, defaultDecision }, { tools: [...entries, script], agents: ['main'] });
const FACTS = {
  ...{ tool: 'refund', effect: 'external', risk: 'medium', agent: 'main', tainted: false },
  args: { order: 'A', amount: 100 },
  footprint: { reads: [], writes: [] },
  ...{ caller: 'ann', session: 'top', now: NOW },
};
const rule = (limit, rest = {}) => ({
  name: 'cap',
  tool: 'refund',
  limit,
  decision: 'ask',
  ...rest,
});
const CAP = { sum: 'args.amount', per: 'args.order', within: '24h', max: 500 };

const memoryOf = (used = 0, result = undefined) => ({
  last: vi.fn(() => result && { callId: 'earlier', result }),
  totals: vi.fn(async (asked) =>
    asked.map(({ rule, key }) => ({
      totalId: `${rule}/${JSON.stringify(key)}`,
      sum: billionthsOf(used[key] ?? used),
    })),
  ),
});
const decide = (policy, memory, facts = {}, fallback = undefined) =>
  compile(policy, fallback).decide({ ...FACTS, ...facts }, memory);
const withArgs = (args) => ({ args: { ...FACTS.args, ...args } });

describe('a limit', () => {
  test.each([
    [400, 100, 'allow', undefined],
    [400, 100.01, 'ask', 0.01],
    [900, 0, 'allow', undefined],
    [499.9, 0.1, 'allow', undefined],
  ])('with %d used, %d more gives %s', async (total, amount, decision, over) => {
    const memory = memoryOf(total);
    const verdict = await decide([rule(CAP)], memory, withArgs({ amount }));
    expect(verdict).toMatchObject({
      decision,
      limits: [{ key: 'A', total, amount, max: 500, over }],
    });
    expect(memory.totals.mock.calls).toEqual([
      [[{ rule: 'cap', key: 'A', since: NOW - 86_400_000 }]],
    ]);
  });

  test('is not read for a call that its rule does not select', async () => {
    const memory = memoryOf();
    const verdict = await decide([rule(CAP, { when: 'args.amount > 100' })], memory);
    expect(verdict).not.toHaveProperty('limits');
    expect(memory.totals).not.toHaveBeenCalled();
  });

  test('grants nothing when it is passed, and hides no tool', async () => {
    expect((await decide([rule(CAP)], memoryOf(500), {}, 'deny')).decision).toBe('deny');
    expect(compile([rule(CAP)], 'deny').couldGrant(FACTS)).toBe(false);
    expect(compile([rule(CAP, { decision: 'deny' })]).couldGrant(FACTS)).toBe(true);
  });

  test('asks on a ground that follows its key, and not its total', async () => {
    const grounds = async (used, order) =>
      (await decide([rule(CAP)], memoryOf(used), withArgs({ order }))).grounds;
    expect(await grounds(450, 'A')).toEqual(await grounds(900, 'A'));
    expect(await grounds(450, 'A')).not.toEqual(await grounds(450, 'B'));
  });

  test.each([
    [{ sum: 'args.amount - 101' }, {}, '`sum` failed (it gave a negative number)'],
    [{ sum: 'args.note' }, { note: '5' }, '`sum` failed (it gave no number)'],
    [{ sum: 'args.amount / 0.0' }, {}, '`sum` failed (it gave Infinity)'],
    [{ max: 'args.note' }, { note: null }, '`max` failed (it gave no number)'],
    [{ per: 'attributes.customer' }, {}, '`per` failed (No such key: customer)'],
    [{ per: ['session', 'args.note'] }, { note: null }, '`per` failed (it gave no key)'],
  ])('%j denies %j', async (limit, args, reason) => {
    expect(await decide([rule({ ...CAP, ...limit })], memoryOf(), withArgs(args))).toMatchObject({
      decision: 'deny',
      reason: `in the limit cap, ${reason}.`,
    });
  });

  test('denies with no memory, and throws what the memory throws', async () => {
    expect((await decide([rule(CAP)], undefined)).decision).toBe('deny');
    const broken = { totals: () => Promise.reject(new Error('down')) };
    await expect(decide([rule(CAP)], broken)).rejects.toThrow('down');
  });

  test('is checked for each who spoke, and charged once', async () => {
    const speakers = [{ id: 'bob', roles: [] }];
    const own = await decide([rule({ per: 'caller', max: 1 })], memoryOf({ ann: 0, bob: 1 }), {
      speakers,
    });
    expect(own.limits).toMatchObject([
      { key: 'ann', over: undefined, uncharged: undefined },
      { key: 'bob', over: 1, uncharged: true },
    ]);
    expect(own.decision).toBe('ask');
    const byRole = rule({ sum: 'args.amount', max: "'lead' in roles ? 1000 : 50" });
    const shared = await decide([byRole], memoryOf(), { roles: ['lead'], speakers });
    expect(shared.limits).toMatchObject([{ max: 50, over: 50, uncharged: undefined }]);
  });

  test.each([
    [[['ls']], 'allow', undefined],
    [[['git', 'push'], ['ls']], 'allow', 1],
    [
      [
        ['git', 'push'],
        ['git', 'push'],
      ],
      'deny',
      2,
    ],
    [
      [
        ['git', 'push'],
        ['git', null],
      ],
      'ask',
      2,
    ],
  ])('counts each matching command of %j', async (commands, decision, amount) => {
    const pushes = rule({ max: 1 }, { tool: 'sh', command: 'git push', decision: 'deny' });
    const verdict = await decide([pushes], memoryOf(), { tool: 'sh', commands });
    expect([verdict.decision, verdict.limits?.[0].amount]).toEqual([decision, amount]);
  });

  test.each([
    [rule(CAP, { name: undefined }), 'policy[1].limit: its rule needs a `name`'],
    [rule(CAP, { name: 'first' }), 'policy[1].name: policy[0] has this name too'],
    [rule(CAP, { decision: 'allow' }), 'policy[1].decision:'],
    ...['', '24', 24, '1M', '-1h', '0s', 'daily', '1h 30', '1e99d'].map((within) => [
      rule({ max: 1, within }),
      'policy[1].limit.within: must be a duration',
    ]),
    [rule({ max: 1, within: 'day' }), 'policy[1].limit.within: needs a `timeZone`'],
    [rule({ max: 1, within: 'day', timeZone: 'Mars/Base' }), 'policy[1].limit.timeZone: must be'],
    [rule({ max: 1, within: '1d', timeZone: 'UTC' }), 'policy[1].limit.timeZone: applies only'],
    [rule({ max: -1 }), 'policy[1].limit.max:'],
    [rule({ max: '-1' }), 'it is negative'],
    [rule({}), 'policy[1].limit.max:'],
    [rule({ max: 1, sum: 'args.order' }), 'it is a string, not a number'],
    [rule({ max: 'caller' }), 'it gives a string, not a number'],
    [rule({ max: 1, per: 'args.ordr' }), 'args has no field "ordr"'],
    [rule({ max: 1, per: "last('get_ordr').id" }), '"get_ordr" names no known tool'],
    [{ decision: 'deny', when: "last('get_order', {'idd': 'A'}) == null" }, 'has no field "idd"'],
    [
      { decision: 'deny', when: "last(['get_order', 'refund'], {'id': 'A'}) == null" },
      'a call of refund has no field "id"',
    ],
    [
      { decision: 'deny', when: "last('get_order', {'id': 7}) == null" },
      'is a string, and never 7',
    ],
    [rule(CAP, { let: { args: '1' } }), 'policy[1].let.args: args has a meaning already'],
    [rule(CAP, { let: { a: 'b', b: '1' } }), 'policy[1].let.a: Unknown variable: b'],
    [rule(CAP, { let: { a: 'args.ordr' } }), 'policy[1].let.a: args has no field "ordr"'],
    [rule(CAP, { let: { a: 'args.order' }, when: 'a == 7' }), 'a is a string, and never 7'],
    [{ decision: 'deny', when: 'now > 5' }, 'policy[1].when'],
  ])('%j is refused', (faulty, message) => {
    const error = thrownBy(() => compile([{ name: 'first', decision: 'allow' }, faulty]));
    expect(error).toMatchObject({
      code: 'policy_invalid',
      message: expect.stringContaining(message),
    });
  });
});

describe('last, now and session', () => {
  test.each([
    "last('get_order', {'id': args.order}).paid == args.amount",
    "last(['get_order', 'find_order']) != null",
    "last('get_order').lines.exists(line, last('find_order', {'id': line}).paid > 1)",
    "now - timestamp(last('get_order').at) == duration('36h') && now.getHours() == 12",
    "session == 'top'",
    "last('get_order').paid > 1 && !('gift' in last('get_order'))",
  ])('%s holds', async (when) => {
    const memory = memoryOf(0, { paid: 100, lines: ['x'], at: '2027-02-28T00:00:00Z' });
    const verdict = await decide([{ tool: 'refund', when, decision: 'ask' }], memory);
    expect(verdict.decision).toBe('ask');
  });

  test('let names expressions, and evaluates only those that are needed', async () => {
    const names = {
      order: "last('get_order', {'id': args.order}) // as it was shown",
      broken: 'args.note.missing',
      paid: 'order.paid',
    };
    const policy = [
      rule({ sum: 'args.amount', max: 'paid' }, { let: names, when: 'order != null' }),
    ];
    expect((await decide(policy, memoryOf(0, { paid: 90 }))).limits).toMatchObject([{ over: 10 }]);
    const guarded = [
      { let: names, when: 'order != null && has(order.paid) && paid > 1', decision: 'ask' },
    ];
    expect((await decide(guarded, memoryOf())).decision).toBe('allow');
    expect((await decide(guarded, memoryOf(0, { paid: 2 }))).decision).toBe('ask');
    expect(compile([{ let: names, when: 'paid > 1', decision: 'ask' }]).needsMemory).toBe(true);
  });

  test('each distinct use of last is recorded, and with no memory it denies', async () => {
    const when = "last('get_order', {'id': args.order}) == null";
    const policy = [1, 2].map(() => ({ tool: 'refund', when, decision: 'ask' }));
    const { decision, recalled } = await decide(policy, memoryOf());
    expect([decision, recalled]).toEqual(['ask', [{ tools: ['get_order'], args: { id: 'A' } }]]);
    expect((await decide(policy, undefined)).decision).toBe('deny');
  });

  test('a policy function gets them, in facts that can still be copied', async () => {
    const policy = {
      version: '1',
      decide: (facts) => ({
        decision: 'ask',
        reason: [facts.last('get_order').paid, structuredClone(facts).session, facts.now].join(),
      }),
    };
    expect(await decide(policy, memoryOf(0, { paid: 7 }))).toMatchObject({
      reason: `7,top,${NOW}`,
      recalled: [{ callId: 'earlier' }],
    });
  });
});

describe('the gate', () => {
  async function admit(policy, args, situation = {}) {
    const handlers = tools.map(({ entry, handler }) => [entry.name, handler]);
    const gate = new StatelessGate({
      ...{ agent: 'main', policy: compile(policy), capability: defineCapability() },
      dispatcher: new Dispatcher(new Catalog(entries), handlers),
      now: () => NOW,
      newId: () => 'lease',
    });
    const prepared = await gate.prepare({ name: 'refund', arguments: JSON.stringify(args) });
    const given = {
      holder: 'run',
      tainted: false,
      doubts: [],
      memory: memoryOf(450),
      ...situation,
    };
    return { prepared, ...(await gate.admit(prepared, given)) };
  }

  test('tells the model which limit, and by how much', async () => {
    const policy = [rule(CAP, { decision: 'deny', reason: 'Too much.' })];
    const { message, proposal } = await admit(policy, FACTS.args);
    expect(message).toBe(
      'The policy denies this call: Too much. The limit "cap" for "A" is 500 in 24h: 450 is used and this call adds 100, which is 50 over. Do not try it another way.',
    );
    expect(proposal).toMatchObject({ verdict: { reason: 'Too much.' }, facts: { now: NOW } });
    expect(limitText({ ...proposal.verdict.limits[0], total: 0 })).toContain('which is within it');
  });

  test('keeps the readings when it asks about a repeat', async () => {
    const { kind, proposal } = await admit([rule(CAP)], { order: 'A', amount: 1 }, { repeats: 1 });
    expect([kind, proposal.verdict.limits.length]).toEqual(['ask', 1]);
  });

  test('records no secret from a key or from last, even if it was changed', async () => {
    const memory = memoryOf();
    memory.totals = async () => [{ totalId: 'id', sum: 0n }];
    const limit = { per: ['args.order', 'args.card.upperAscii()'], max: 0 };
    const when = "last('get_order', {'id': args.card}) == null";
    const args = { ...FACTS.args, card: 'hunter-two' };
    const { message, proposal } = await admit([rule(limit, { when, decision: 'deny' })], args, {
      memory,
    });
    expect(JSON.stringify([message, proposal])).not.toMatch(/hunter/i);
    expect(proposal.verdict.limits[0].key[0]).toBe('A');
  });

  test('does not take an edit for consent to a limit that its author was not shown', async () => {
    const policy = [{ tool: 'refund', decision: 'ask' }, rule(CAP)];
    let { proposal: shown } = await admit(policy, { order: 'A', amount: 10 });
    async function consentTo(amount) {
      const { prepared, proposal } = await admit(policy, { order: 'A', amount });
      const consent = { by: { id: 'lead' }, at: NOW, shown };
      return consentOfEditor(
        { arguments: JSON.stringify({ amount }), consent },
        prepared,
        proposal,
      );
    }
    expect(await consentTo(50)).toBeDefined();
    expect(await consentTo(51)).toBeUndefined();
    ({ proposal: shown } = await admit(policy, { order: 'A', amount: 80 }));
    expect(await consentTo(70)).toBeDefined();
    expect(await consentTo(81)).toBeUndefined();
  });

  test.each([rule(CAP), { when: "last('get_order') == null", decision: 'deny' }])(
    'with no journal refuses %j',
    (one) => {
      expect(thrownBy(() => harness(tools, { policy: [one] }))).toMatchObject({
        code: 'policy_invalid',
        message: expect.stringContaining('runtime.call'),
      });
    },
  );
});

test.each([
  ['day', 'America/New_York', '2027-03-14T12:00Z', '2027-03-14T05:00Z', '2027-03-15T04:00Z'],
  ['day', 'America/New_York', '2027-03-15T04:00Z', '2027-03-15T04:00Z', '2027-03-16T04:00Z'],
  ['day', 'America/New_York', '2027-03-15T03:59Z', '2027-03-14T05:00Z', '2027-03-15T04:00Z'],
  // Havana skips one midnight, and has another twice. Santiago has the hour before one twice.
  ['day', 'America/Havana', '2024-03-10T12:00Z', '2024-03-10T05:00Z', '2024-03-11T04:00Z'],
  ['day', 'America/Havana', '2024-11-03T05:30Z', '2024-11-03T04:00Z', '2024-11-04T05:00Z'],
  ['day', 'America/Santiago', '2024-04-07T03:30Z', '2024-04-06T03:00Z', '2024-04-07T04:00Z'],
  ['month', 'Europe/Paris', '2027-03-31T21:59Z', '2027-02-28T23:00Z', '2027-03-31T22:00Z'],
  ['month', 'Asia/Kolkata', '2026-12-31T18:30Z', '2026-12-31T18:30Z', '2027-01-31T18:30Z'],
])('the %s in %s at %s runs from %s to %s', (within, timeZone, now, first, next) => {
  expect(windowOf({ within, timeZone }, Date.parse(now))).toEqual({
    since: Date.parse(first) - 1,
    until: Date.parse(next),
  });
});

test('an amount is rounded to nine places as it is written', () => {
  const format = new Intl.NumberFormat('en-US', {
    useGrouping: false,
    minimumFractionDigits: 9,
    maximumFractionDigits: 9,
  });
  const cents = fc.integer().map((whole) => whole / 100);
  fc.assert(
    fc.property(fc.oneof(cents, fc.double({ noNaN: true, noDefaultInfinity: true })), (amount) => {
      expect(billionthsOf(amount)).toBe(BigInt(format.format(amount).replace('.', '')));
    }),
    { seed: 1, numRuns: 500, examples: [[5e-10], [4.9e-10], [0.1 + 0.2], [1e21]] },
  );
});
