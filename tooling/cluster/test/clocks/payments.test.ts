import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { compile } from '@tollgate/presets/programs';
import { expect, onTestFinished, test } from 'vitest';
import { key, newName, url } from '../journals.ts';

const PAYER = await compile(new URL('payer.ts', import.meta.url));
const ORDERS = Array.from({ length: 10 }, (_, index) => `order-${index}`);
const tenTimes = (value) => ORDERS.map(() => value);

async function startPayer(options) {
  const child = fork(PAYER, [JSON.stringify(options)], { execArgv: [] });
  onTestFinished(() => void child.kill('SIGKILL'));
  await once(child, 'message');
  async function ask(...command) {
    child.send(command);
    return (await once(child, 'message'))[0];
  }
  return { ask, signal: (name) => child.kill(name) };
}

/** Two processes on one journal, of which the holder is in the middle of ten payments. */
async function tenUnderWay(storeIn) {
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-clocks-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const shared = { ledger: join(folder, 'ledger'), ...storeIn(folder) };
  writeFileSync(shared.ledger, '');
  const [holder, rival] = await Promise.all([
    startPayer({ ...shared, isSlow: true }),
    startPayer(shared),
  ]);
  await holder.ask('start');
  const paid = () => readFileSync(shared.ledger, 'utf8').trim().split('\n').sort();
  return { holder, rival, paid };
}

test('on SQLite, a clock that steps 200 s forward under ten payments repeats none', async () => {
  const { holder, rival, paid } = await tenUnderWay((folder) => ({ path: join(folder, 'db') }));
  // The rival acts on the step before any heartbeat has been stamped with it.
  await rival.ask('stepClock', 200_000);
  const resumed = await rival.ask('resume');
  await holder.ask('stepClock', 200_000);
  const finished = await holder.ask('finish');

  expect(paid()).toEqual(ORDERS);
  expect([resumed, finished]).toEqual([tenTimes('session_busy'), tenTimes('completed')]);
});

test("on Postgres, a worker that is 4 minutes fast repeats none of a paused one's", async () => {
  const postgres = { url, schema: newName() };
  const { holder, rival, paid } = await tenUnderWay(() => ({ postgres, key }));
  await rival.ask('stepClock', 240_000);
  expect(await rival.ask('resume')).toEqual(tenTimes('session_busy'));

  holder.signal('SIGSTOP');
  await sleep(5000);
  const resumed = await rival.ask('resume');
  holder.signal('SIGCONT');
  await holder.ask('finish');

  expect(paid()).toEqual(ORDERS);
  expect(resumed).toEqual(tenTimes('unknown_outcome'));
  expect(await rival.ask('resume')).toEqual(tenTimes('completed'));
  expect(paid()).toEqual(ORDERS);
});
