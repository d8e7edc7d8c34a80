import { randomUUID } from 'node:crypto';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { Catalog, compilePolicy, Dispatcher, Gate, toolFailure } from '../src/index.ts';
import { harness, tool } from './harness.ts';

const STANDING = { holder: 'run', tainted: false, doubts: [] };
const ASK = [{ decision: 'ask' }];

/** A loop of a user's own. */
async function attempt({ gate, dispatcher, environment }, more = {}, args = {}) {
  const earlier = more.consent?.proposal;
  const prepared = await gate.prepare({ name: 'act', arguments: JSON.stringify(args), earlier });
  const admitted = await gate.admit(prepared, { ...STANDING, ...more });
  if (admitted.kind !== 'start') return admitted;
  return dispatcher.dispatch(prepared, admitted.lease, environment);
}

const approved = ({ proposal }, at = 1000) =>
  JSON.parse(
    JSON.stringify({ proposal, approvals: [{ by: { id: 'lead', authenticated: false }, at }] }),
  );

describe('under a loop of your own', () => {
  test('a stored approval is used once, whichever gates are shown it, and however fast', async () => {
    const execute = vi.fn();
    const start = () => harness([tool({ execute })], { policy: ASK });
    const consent = approved(await attempt(start()));
    const results = await Promise.all([1, 2, 3].map(() => attempt(start(), { consent })));
    expect(results.map(({ kind }) => kind).sort()).toEqual(['ask', 'ask', 'finished']);
    expect(execute).toHaveBeenCalledOnce();
  });

  test("another process's approval counts only with a record of those that are used", async () => {
    const { entry, handler } = tool();
    const dispatcher = new Dispatcher(new Catalog([entry]), [['act', handler]]);
    const policy = compilePolicy({ policy: ASK }, { tools: [entry], agents: ['main'] });
    const start = (spend) => ({ dispatcher, gate: new Gate({ dispatcher, policy, spend }) });
    const consent = approved(await attempt(start()), Date.now());
    consent.proposal.ticket = 'from another process';
    expect(await attempt(start(), { consent })).toMatchObject({
      kind: 'ask',
      lapsed: expect.stringContaining('used'),
    });

    const used = new Set();
    const spend = (ticket) => used.size < used.add(ticket).size;
    expect((await attempt(start(spend), { consent })).kind).toBe('finished');
    expect((await attempt(start(spend), { consent })).kind).toBe('ask');
  });

  test('an approval runs what was shown, and only for the call that asked', async () => {
    const execute = vi.fn();
    const input = z.object({ order: z.number(), reference: z.string().default(randomUUID) });
    const rig = harness([tool({ input, execute })], { policy: ASK });
    const consent = approved(await attempt(rig, {}, { order: 7 }));
    expect(await attempt(rig, { consent }, { order: 8 })).toMatchObject({
      kind: 'ask',
      lapsed: 'the arguments changed',
      proposal: { facts: { args: { order: 8 } } },
    });
    await attempt(rig, { consent }, { order: 7 });
    expect(execute.mock.calls.map(([args]) => args)).toEqual([consent.proposal.facts.args]);
  });

  test('one person does not make two approvers', async () => {
    const rig = harness([tool()], { policy: [{ decision: 'ask', approvers: 2 }] });
    const { proposal, approvals } = approved(await attempt(rig));
    const consent = { proposal, approvals: [...approvals, ...approvals] };
    expect((await attempt(rig, { consent })).kind).toBe('wait');
  });

  test('maxCalls holds, also for calls made at once', async () => {
    const execute = vi.fn();
    const rig = harness([tool({ execute })], { capability: { maxCalls: 1 } });
    const results = await Promise.all([1, 2, 3].map((order) => attempt(rig, {}, { order })));
    expect(results.filter(({ reason }) => reason === 'capability_denied')).toHaveLength(2);
    expect(execute).toHaveBeenCalledOnce();
    expect(rig.gate.visibleTools()).toEqual([]);
  });

  test('a repeat asks, and runs on its approval', async () => {
    const execute = vi.fn();
    const rig = harness([tool({ execute })]);
    await Promise.all([attempt(rig), attempt(rig)]);
    const asked = await attempt(rig);
    expect(asked).toMatchObject({ kind: 'ask', proposal: { facts: { repeats: 1 } } });
    expect(execute).toHaveBeenCalledOnce();
    expect((await attempt(rig, { consent: approved(asked) })).kind).toBe('finished');
  });

  test.each([
    [{ execute: () => toolFailure('No', { outcome: 'not_happened' }) }, 'finished'],
    [{ repeatable: true }, 'finished'],
    [{ execute: () => toolFailure('No') }, 'ask'],
  ])('only a proven failure or a repeatable tool goes again unasked (%#)', async (given, kind) => {
    const rig = harness([tool(given)]);
    await attempt(rig);
    expect((await attempt(rig)).kind).toBe(kind);
  });
});

test('a lease runs out though the clock is set back', async () => {
  const rig = harness([tool()]);
  const { prepared, lease } = await rig.admit();
  const later = performance.now() + 60_000;
  vi.spyOn(performance, 'now').mockReturnValue(later);
  expect(await rig.dispatcher.dispatch(prepared, lease, rig.environment)).toMatchObject({
    reason: 'capability_lease_expired',
  });
});

test("a step of the clock does not time a call's services out", async () => {
  const execute = (_, { workspace }) => {
    rig.clock.time += 86_400_000;
    return workspace.write('a', '');
  };
  const rig = harness([tool({ effect: 'write', execute })]);
  rig.environment.workspace.write = async (operation) => void operation.remaining();
  expect((await rig.call()).outcome.status).toBe('success');
});

describe('attributes', () => {
  const denying = (when, examples) =>
    harness([tool({ execute: (_, call) => [call.attributes, Object.isFrozen(call.attributes)] })], {
      policy: [{ decision: 'allow' }, { when, decision: 'deny', examples }],
    });

  test.each([
    ["attributes.tier == 'free'", { tier: 'free' }, 'reject'],
    ["attributes.tier == 'free'", { tier: 'gold' }, 'finished'],
    ["attributes.tier == 'free'", undefined, 'reject'],
    ["has(attributes.tier) && attributes.tier == 'free'", undefined, 'finished'],
    ['has(attributes.toString)', {}, 'finished'],
    ["attributes['plan.seats'] > 3", { 'plan.seats': 3 }, 'finished'],
    ["attributes['plan.seats'] > 3", { 'plan.seats': '3' }, 'reject'],
    ['attributes.seats == 3', { seats: 3 }, 'reject'],
    ["'trial' in attributes && attributes.trial", { trial: false }, 'finished'],
  ])('a rule that denies when %s, given %j: %s', async (when, attributes, kind) => {
    expect((await attempt(denying(when), { attributes })).kind).toBe(kind);
  });

  test('are in examples, and hold nothing deeper', () => {
    const example = { matches: true, tool: 'act', attributes: { tier: 'gold' } };
    denying("attributes.tier == 'gold'", [example]);
    expect(() => denying("attributes.tier == 'free'", [example])).toThrow('does not match it');
    expect(() => denying("attributes.plan.tier == 'free'")).toThrow('has no field "tier"');
  });

  test("reach the facts and the handler frozen, and the caller's own map stays free", async () => {
    const attributes = { customer: 'c7' };
    const rig = denying('tainted');
    const { proposal } = await rig.gate.admit(await rig.prepare({ n: 1 }), { attributes });
    expect(proposal.facts.attributes).toEqual(attributes);
    const environment = { ...rig.environment, attributes };
    expect((await attempt({ ...rig, environment })).outcome.output).toBe(
      '[{"customer":"c7"},true]',
    );
    expect((await attempt(denying('tainted'))).outcome.output).toBe('[{},true]');
    expect(Object.isFrozen(attributes)).toBe(false);
  });

  const keys = (count, value) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`k${index}`, value]));

  test('are taken up to each limit', async () => {
    const attributes = { ...keys(31, 'x'.repeat(256)), ['a_.-1'.padEnd(64, 'Z')]: 1e21 };
    expect((await attempt(harness([tool()]), { attributes })).kind).toBe('finished');
  });

  test.each([
    [{ ...keys(33, null), '': 1 }, 'attributes: must have at most 32 keys'],
    ...['', '1st', 'a b', 'é', 'a\n', 'a'.repeat(65), 'constructor', 'prototype', '__proto__'].map(
      (key) => [{ [key]: 1 }, `has the key ${JSON.stringify(key)}, but a key must be 1 to 64`],
    ),
    [{ a: 'x'.repeat(257) }, 'attributes.a: must be at most 256 characters'],
    [{ a: '\uD83D' }, 'must be well-formed'],
    [{ a: 2 ** 60 }, 'give it as text'],
    ...[NaN, Infinity, null, undefined, {}].map((a) => [{ a }, 'a text, a finite number, true']),
    ...[[], null, new Map([['a', 1]])].map((map) => [map, 'expected record']),
  ])('are refused with the limit that they pass (%#)', async (attributes, message) => {
    await expect(attempt(harness([tool()]), { attributes })).rejects.toMatchObject({
      code: 'request_invalid',
      message: expect.stringContaining(message),
    });
  });
});

test('a repeat that is meant does not ask, and a rule can still deny it', async () => {
  const rig = harness([tool()], {
    policy: [{ decision: 'allow' }, { when: 'repeats >= 2', decision: 'deny' }],
  });
  const kinds = [];
  for (const isMeant of [false, false, true, true])
    kinds.push((await attempt(rig, { isMeant })).kind);
  expect(kinds).toEqual(['finished', 'ask', 'finished', 'reject']);
});

describe('an unknown outcome', () => {
  const doubts = (...ids) => ids.map((requestId) => ({ requestId, tool: 'act', writes: [] }));
  const policy = [{ name: 'all', decision: 'ask' }];

  test('asks under a plain name, with its request in the grounds', async () => {
    const { proposal } = await attempt(harness([tool()]), { doubts: doubts('r1') });
    expect(proposal.verdict).toMatchObject({
      rules: ['unknown_outcome'],
      grounds: ['unknown_outcome:r1'],
    });
  });

  test.each([
    [['r1'], 'finished'],
    [['r2'], 'ask'],
    [['r1', 'r2'], 'ask'],
  ])('an approval of format 1 that was given for r1 meets %j: %s', async (ids, kind) => {
    const rig = harness([tool()], { policy });
    const consent = approved(await attempt(rig, { doubts: doubts('r1') }));
    delete consent.proposal.verdict.grounds;
    consent.proposal.verdict.rules = ['all', 'unknown_outcome:r1'];
    expect((await attempt(rig, { consent, doubts: doubts(...ids) })).kind).toBe(kind);
  });
});
