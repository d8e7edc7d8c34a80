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
