import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { useProcesses } from './processes.ts';

const KEYS_A_TEST = 3;

/** The tests of one key in many processes. `child` opens a store, and then runs `serveCalls`. */
export function describeOneKey(store, child, settings = {}) {
  describe(`one key, sent from four processes at once, on ${store}`, () => {
    const { children, ledger } = useProcesses(child, settings);
    const refundsOf = (order) => ledger().filter((line) => line === order).length;

    async function call(one, order, { sessionId, hangs }) {
      const request = { tool: 'refund', args: { order }, idempotencyKey: order, sessionId };
      one.send({ request, hangs });
      return (await once(one, 'message'))[0];
    }

    test.each([
      ['no session', () => undefined],
      ['one session', (order) => order],
      ['a session each', (order, index) => `${order}-${index}`],
      ['a session from some', (order, index) => (index % 2 ? order : undefined)],
    ])('acts once, with %s', async (name, sessionOf) => {
      for (let round = 0; round < KEYS_A_TEST; round++) {
        const order = `${name.replaceAll(' ', '-')}-${round}`;
        const replies = await Promise.all(
          children.map((one, index) => call(one, order, { sessionId: sessionOf(order, index) })),
        );
        const opener = replies.findIndex(({ joined }) => joined === false);
        const { sessionId, callId } = replies[opener] ?? {};
        const output = { refundedBy: children[opener]?.pid };
        const reply = { sessionId, callId, status: 'success', output, waiting: [] };
        expect(replies).toEqual(
          children.map((_, index) => ({ ...reply, joined: index !== opener })),
        );
        expect(refundsOf(order)).toBe(1);
      }
    });

    // Last, since it costs a process.
    test('acts once if the process that acts is killed, and all others wait on one request', async () => {
      const [victim, ...others] = children;
      void call(victim, 'killed', { hangs: true });
      await expect.poll(() => refundsOf('killed'), { timeout: 30_000 }).toBe(1);
      const sessions = [undefined, undefined, 'elsewhere'];
      const calls = others.map((one, index) => call(one, 'killed', { sessionId: sessions[index] }));
      victim.kill('SIGKILL');

      const replies = await Promise.all(calls);
      const waiting = [{ kind: 'unknown_outcome' }];
      expect(replies[0]).toMatchObject({ status: 'waiting', joined: true, waiting });
      expect(replies).toEqual(others.map(() => replies[0]));
      expect(refundsOf('killed')).toBe(1);
    });
  });
}
