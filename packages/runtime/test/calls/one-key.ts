import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from '@tollgate/presets/programs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';

const PROCESSES = 4;
const KEYS_A_TEST = 3;

/** The tests of one key in many processes. `child` opens a store, and then runs `serveCalls`. */
export function describeOneKey(store, child, settings = {}) {
  describe(`one key, sent from four processes at once, on ${store}`, () => {
    let cwd, children;

    beforeAll(async () => {
      cwd = mkdtempSync(join(tmpdir(), 'tollgate-one-key-'));
      writeFileSync(join(cwd, 'ledger'), '');
      const program = await compile(child);
      const start = () => fork(program, [JSON.stringify(settings)], { cwd, execArgv: [] });
      children = Array.from({ length: PROCESSES }, start);
      await Promise.all(children.map((one) => once(one, 'message')));
    });
    afterAll(async () => {
      await Promise.all(children.map((one) => one.kill('SIGKILL') && once(one, 'exit')));
      rmSync(cwd, { recursive: true });
    });

    const refundsOf = (order) =>
      readFileSync(join(cwd, 'ledger'), 'utf8')
        .split('\n')
        .filter((line) => line === order).length;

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
