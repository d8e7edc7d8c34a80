// Builds the shop, serves its payments from this process, and keeps the shop running in another.
import { spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startPayments } from './provider/payments-service.ts';

const NEXT = createRequire(import.meta.url).resolve('next/dist/bin/next');
/** Long enough to kill the shop by hand. */
const PAYMENT_MS = 5000;

const data = resolve(process.env.SHOP_DATA ?? '.tollgate');
mkdirSync(data, { recursive: true });

let running: ChildProcess | undefined;
const payments = await startPayments({
  ledger: join(data, 'ledger.jsonl'),
  async beforeReply({ charge, cents }) {
    console.log(`Payments: paid $${(cents / 100).toFixed(2)} on order ${charge}.`);
    console.log(`  To crash the shop before it hears of that: kill -9 ${String(running?.pid)}`);
    await setTimeout(PAYMENT_MS);
  },
});

const env = {
  SHOP_SECRET: randomBytes(32).toString('hex'),
  ...process.env,
  SHOP_DATA: data,
  PAYMENTS_URL: payments.url,
  NEXT_TELEMETRY_DISABLED: '1',
};

/** Gives the exit code, or the signal that ended it. */
async function next(...args: string[]): Promise<number | string> {
  running = spawn(process.execPath, [NEXT, ...args], { env, stdio: 'inherit' });
  const [code, signal] = (await once(running, 'exit')) as [number | null, string];
  return code ?? signal;
}

async function serve(): Promise<number | string> {
  // The accounts have no passwords, so only this machine may reach them.
  const ending = await next('start', '--hostname', '127.0.0.1');
  if (ending !== 'SIGKILL') return ending;
  console.log('The shop was killed. Starting it again.');
  return serve();
}

for (const signal of ['SIGINT', 'SIGTERM'] as const)
  process.on(signal, () => running?.kill(signal));
const built = await next('build');
const ending = built === 0 ? await serve() : built;
payments.close();
process.exitCode = typeof ending === 'number' ? ending : 1;
