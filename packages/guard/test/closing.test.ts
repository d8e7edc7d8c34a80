import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { guard } from '@tollgate/guard';
import { expect, onTestFinished, test, vi } from 'vitest';

test('closing its runtime frees the journal that it has opened itself', async () => {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'tollgate-guard-')));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  vi.stubEnv('TOLLGATE_DATA_DIR', folder);
  const openFiles = () =>
    fs
      .readdirSync('/proc/self/fd')
      .map((descriptor) => `/proc/self/fd/${descriptor}`)
      .filter((link) => fs.existsSync(link) && fs.readlinkSync(link).startsWith(folder));

  const gates = Array.from({ length: 8 }, () => guard({ defaultDecision: 'allow' }));
  for (const [order, gate] of gates.entries()) await gate.wrap('ship', () => 'Sent')({ order });
  expect(openFiles()).not.toEqual([]);
  for (const { runtime } of gates) await runtime.close();
  expect(openFiles()).toEqual([]);
});
