import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Store } from '../src/store/store.ts';

const MONTH_MS = 30 * 86_400_000;

test('an idempotency key is forgotten as time passes, and not as the clock steps', () => {
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  const folder = mkdtempSync(join(tmpdir(), 'tollgate-replies-'));
  const { database, replies } = new Store(join(folder, 'gateway.db'), () => Date.now());
  onTestFinished(() => {
    vi.useRealTimers();
    database.close();
    rmSync(folder, { recursive: true });
  });
  let done = 0;
  const ask = () => replies.once({ scope: 'lease', key: 'k', request: 'pay' }, () => ++done);

  const start = Date.now();
  for (const stepMs of [-MONTH_MS, 0, MONTH_MS, 0]) {
    vi.setSystemTime(start + stepMs);
    expect(ask()).toBe(1);
  }
  vi.advanceTimersByTime(MONTH_MS);
  expect(ask()).toBe(2);
});
