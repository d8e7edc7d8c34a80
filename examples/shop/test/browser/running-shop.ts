import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import getPort from 'get-port';
import { chromium } from 'playwright-core';
import { expect, vi } from 'vitest';
import { readLedger, startPayments } from '../../src/provider/payments-service.ts';

const NEXT = createRequire(import.meta.url).resolve('next/dist/bin/next');
const cwd = join(import.meta.dirname, '../..');

export const SOON = { timeout: 60_000, interval: 50 };

function launch() {
  const find = () => execFileSync('sh', ['-c', 'command -v chromium || echo chromium']);
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? String(find()).trim() });
}

/** The shop's production build in a process of its own, its payments service, and a browser. */
export async function openShop() {
  const env = { PATH: process.env.PATH, NEXT_TELEMETRY_DISABLED: '1' };
  const built = await promisify(execFile)(process.execPath, [NEXT, 'build'], { cwd, env });

  const data = mkdtempSync(join(tmpdir(), 'tollgate-shop-'));
  const ledger = join(data, 'ledger.jsonl');
  const payments = await startPayments({ ledger, beforeReply: async () => shop.onPaid?.() });
  const [browser, port] = await Promise.all([launch(), getPort({ host: '127.0.0.1' })]);
  const secret = randomBytes(32).toString('hex');
  Object.assign(env, { SHOP_DATA: data, SHOP_SECRET: secret, PAYMENTS_URL: payments.url });
  let child;

  const shop = {
    url: `http://127.0.0.1:${port}`,
    buildLog: built.stdout + built.stderr,
    /** What any page has thrown, and what it has asked of another origin. */
    faults: [],
    /** Runs once a refund is in the ledger, and before the shop is told. */
    onPaid: undefined,
    ledger: () => readLedger(ledger).map(({ charge, cents }) => [charge, cents]),

    async start(more = {}) {
      const args = [NEXT, 'start', '--hostname', '127.0.0.1', '--port', String(port)];
      const stdio = ['ignore', 'ignore', 'inherit'];
      child = spawn(process.execPath, args, { cwd, env: { ...env, ...more }, stdio });
      await vi.waitFor(async () => expect((await fetch(shop.url)).status).toBe(200), SOON);
    },

    async kill(signal = 'SIGKILL') {
      if (child?.kill(signal)) await once(child, 'exit');
    },

    /** A browser of its own, signed in to that demo account. */
    async signIn(name) {
      const viewport = { width: 1100, height: 720 };
      const page = await browser.newPage({ baseURL: shop.url, viewport });
      page.setDefaultTimeout(SOON.timeout);
      page.on('pageerror', (error) => shop.faults.push(error.message));
      page.on('request', (sent) => sent.url().startsWith(shop.url) || shop.faults.push(sent.url()));
      await page.goto('/');
      await photograph(page, 'sign-in');
      await page.getByRole('button', { name }).click();
      await page.getByRole('button', { name: 'Sign out' }).waitFor();
      return page;
    },

    async close() {
      await Promise.all([browser.close(), shop.kill()]);
      payments.close();
      rmSync(data, { recursive: true });
    },
  };
  return shop;
}

export async function photograph(page, name) {
  const folder = process.env.TOLLGATE_SCREENSHOTS;
  if (folder) await page.screenshot({ path: join(folder, `shop-${name}.png`), fullPage: true });
}
