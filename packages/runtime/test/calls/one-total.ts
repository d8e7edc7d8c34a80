import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { describe, expect, test } from 'vitest';
import { useProcesses } from './processes.ts';

const SESSIONS = 200;
const AT_ONCE_IN_A_PROCESS = 10;
const MAX_CENTS = 50_000;
const PATIENTLY = { timeout: 30_000 };

const centsOf = (refunds) => refunds.reduce((sum, { amount }) => sum + Math.round(amount * 100), 0);
const ordersOf = (refunds) => refunds.map(({ order }) => order).sort();

/** Calls a method in a child. Gives `undefined` if the child ends first. */
function ask(child, method, ...args) {
  return new Promise((resolve) => {
    const id = randomUUID();
    const hear = (message) => message.id === id && end(message.reply);
    const miss = () => end(undefined);
    function end(reply) {
      child.off('message', hear).off('disconnect', miss);
      resolve(reply);
    }
    child.setMaxListeners(SESSIONS).on('message', hear).on('disconnect', miss);
    child.send({ id, method, args }, (error) => error && miss());
  });
}

/** The tests of one total in many processes. `child` opens a store, and runs `serveLimitedCalls`. */
export function describeOneTotal(store, child, settings = {}) {
  describe(`one total, drawn on from four processes, on ${store}`, { timeout: 120_000 }, () => {
    const { children, ledger } = useProcesses(child, settings);
    const living = () => children.filter(({ connected }) => connected);
    const lines = () => ledger().map((line) => JSON.parse(line));
    const stepsOf = (service) =>
      lines().flatMap((line) => (line.service === service ? line.step : []));

    /** Asks for $873 in all, a session for each refund. Another process takes up a dead one's calls. */
    async function race(customer) {
      const queue = Array.from({ length: SESSIONS }, (_, index) => ({
        customer,
        order: `${customer}-${index}`,
        amount: (110 * (1 + (index % 7))) / 100,
      }));
      const replies = [];
      async function work(one) {
        for (let args = queue.shift(); args; args = queue.shift()) {
          const request = {
            tool: 'refund',
            args,
            sessionId: args.order,
            idempotencyKey: args.order,
          };
          let reply;
          while (!(reply = await ask(one, 'call', request))) one = living().at(-1);
          replies.push({ ...args, ...reply });
        }
      }
      await Promise.all(Array(AT_ONCE_IN_A_PROCESS).fill(children).flat().map(work));
      const paid = lines().filter((line) => line.customer === customer);
      const those = (wanted) => replies.filter(({ status }) => status === wanted);
      return {
        paid,
        done: those('success'),
        refused: those('rejected'),
        unknown: those('waiting'),
      };
    }

    const deploy = (one, service, { isSlow = false, idempotencyKey } = {}) =>
      ask(one, 'call', { tool: 'deploy', args: { service, isSlow }, idempotencyKey });
    const ASKED = { status: 'waiting', waiting: [{ kind: 'approval' }] };

    test('200 sessions never pass $500, and nothing that fits is refused', async () => {
      const { paid, done, refused } = await race('ada');
      expect(done.length + refused.length).toBe(SESSIONS);
      expect(ordersOf(paid)).toEqual(ordersOf(done));
      const leftCents = MAX_CENTS - centsOf(paid);
      expect(leftCents).toBeGreaterThanOrEqual(0);
      expect(refused.filter((one) => centsOf([one]) <= leftCents)).toEqual([]);
    });

    test('of the sessions that deploy one service at once, one runs and the rest ask', async () => {
      const replies = [];
      const deploys = children.map(async (one) =>
        replies.push(await deploy(one, 'api', { isSlow: true })),
      );
      await expect.poll(() => [replies.length, stepsOf('api')], PATIENTLY).toEqual([3, ['start']]);
      expect(await deploy(children[0], 'web')).toMatchObject({ status: 'success' });

      await Promise.all([...deploys, ...children.map((one) => ask(one, 'finishDeploys'))]);
      expect(replies).toMatchObject([ASKED, ASKED, ASKED, { status: 'success' }]);
      expect(await deploy(children[0], 'api')).toMatchObject({ status: 'success' });
      expect(stepsOf('api')).toEqual(['start', 'end', 'start', 'end']);
    });

    // These are last, since they cost processes.
    test('200 sessions never pass $500 when processes are killed as they pay', async () => {
      await ask(children[0], 'dieAtRefund', 3, true);
      await ask(children[1], 'dieAtRefund', 6, false);
      const { paid, done, refused, unknown } = await race('grace');
      expect(living()).toHaveLength(2);
      expect(done.length + refused.length + unknown.length).toBe(SESSIONS);
      expect(unknown.length).toBeGreaterThanOrEqual(2);
      expect(centsOf(paid)).toBeLessThanOrEqual(MAX_CENTS);

      // What may have been paid stays charged, once, and nothing else is.
      const charged = [...done, ...unknown];
      const leftCents = MAX_CENTS - centsOf(charged);
      expect(leftCents).toBeGreaterThanOrEqual(0);
      expect(refused.filter((one) => centsOf([one]) <= leftCents)).toEqual([]);
      const paidOrders = ordersOf(paid);
      expect(paidOrders).toEqual(ordersOf(charged).filter((order) => paidOrders.includes(order)));
    });

    test('a deploy whose outcome is unknown holds the others, until it is settled', async () => {
      const [victim, other] = living();
      const first = { isSlow: true, idempotencyKey: 'first' };
      void deploy(victim, 'db', first);
      await expect.poll(() => stepsOf('db'), PATIENTLY).toEqual(['start']);
      victim.kill('SIGKILL');
      await once(victim, 'exit');
      expect(await deploy(other, 'db')).toMatchObject(ASKED);

      const { waiting } = await deploy(other, 'db', first);
      expect(waiting).toMatchObject([{ kind: 'unknown_outcome' }]);
      expect(await deploy(other, 'db')).toMatchObject(ASKED);

      await ask(other, 'settle', waiting[0].id, { by: 'ada', outcome: 'happened' });
      expect(await deploy(other, 'db', first)).toMatchObject({ status: 'success' });
      expect(await deploy(other, 'db')).toMatchObject({ status: 'success' });
      expect(stepsOf('db')).toEqual(['start', 'start', 'end']);
    });
  });
}
