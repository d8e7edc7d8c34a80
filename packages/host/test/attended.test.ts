import { createRuntime, defineTool, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { z } from 'zod';
import { attendCall, AttendedTurn, resumptionOf } from '../src/internal.ts';

const PAY = { calls: [{ name: 'pay', args: {} }] };
const CALL = { tool: 'pay', args: {} };

/** A session whose one tool needs approval, with a person who gives it. */
function attended(script, rule = {}) {
  const execute = vi.fn(() => 'Paid.');
  const input = z.object({});
  const model = scriptedModel(script);
  const runtime = createRuntime({
    model,
    journal: memoryJournal(),
    tools: [defineTool({ name: 'pay', description: 'Pay', input, effect: 'external', execute })],
    policy: [{ tool: 'pay', decision: 'ask', ...rule }],
  });
  onTestFinished(() => runtime.close());
  const host = { runtime, sessionId: 's', earlier: [], remember: vi.fn(), forget: vi.fn() };
  const ask = vi.fn(({ id }) =>
    runtime.approve(id, { by: 'me' }).then(() => ({ kind: 'answered' })),
  );
  const attendance = { host, authority: { caller: 'me' }, ask, onProblem: expect.unreachable };
  return { attendance, runtime, model, execute };
}

async function unwatched(events) {
  for await (const event of events) expect(event).toHaveProperty('type');
}

describe('an attended turn', () => {
  it('goes on after each answer', async () => {
    const { attendance, execute } = attended([PAY, 'Done.']);
    const result = await new AttendedTurn(attendance).run({ text: 'Pay' }, unwatched);
    expect([result.finalOutput, execute.mock.calls.length]).toEqual(['Done.', 1]);
  });

  it('puts an early correction after the message that it corrects', async () => {
    const { attendance, model } = attended(() => 'Done.');
    const turn = new AttendedTurn(attendance);
    turn.steer('Second');
    await turn.run({ text: 'First' }, unwatched);
    const said = model.requests.at(-1).messages.map(({ text }) => text);
    expect(said.join()).toMatch(/First.*Second/s);
    expect(turn.undelivered).toEqual([]);
  });

  it('does not ask for an approval that needs a role', async () => {
    const { attendance } = attended([PAY], { role: 'finance' });
    const { status } = await new AttendedTurn(attendance).run({ text: 'Pay' }, unwatched);
    expect(status).toBe('waiting');
    expect(attendance.ask).not.toHaveBeenCalled();
  });
});

describe('direct calls', () => {
  it('are denied by a cancel at their approval', async () => {
    const { attendance, execute } = attended([]);
    attendance.ask.mockImplementation((request) => ({ kind: 'cancel', request, reason: 'No.' }));
    expect((await attendCall(attendance, CALL, (work) => work())).status).toBe('rejected');
    expect(execute).not.toHaveBeenCalled();
  });

  it('are what a resume goes on with, unless a turn is open', async () => {
    const { runtime } = attended([PAY]);
    await runtime.call({ ...CALL, sessionId: 's' });
    expect(resumptionOf(await runtime.events('s'))).toEqual({ isForCalls: true, onlyCalls: true });
    await runtime.run({ text: 'Pay', sessionId: 's' });
    expect(resumptionOf(await runtime.events('s'))).toEqual({
      isForCalls: false,
      onlyCalls: false,
    });
  });
});
