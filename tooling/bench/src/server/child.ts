// The server under test, composed as `tollgate serve` composes it. It reports what it has used when asked.
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Server from '@tollgate/server';

/** Memory is in bytes. `heap` is what is left after a full collection. */
export interface Usage {
  readonly cpuMicroseconds: number;
  readonly peakResident: number;
  readonly resident: number;
  readonly heap: number;
}

const [, , cwd = '.', checkout] = process.argv;
const from = checkout ? join(checkout, 'tooling/bench/package.json') : import.meta.url;
const entry = pathToFileURL(createRequire(from).resolve('@tollgate/server'));
const { serve } = (await import(entry.href)) as typeof Server;
const { url } = await serve({ cwd, env: process.env, dataDir: 'data', port: 0 });
process.on('message', () => {
  const { user, system } = process.cpuUsage();
  gc?.();
  const { rss: resident, heapUsed: heap } = process.memoryUsage();
  const peakResident = process.resourceUsage().maxRSS * 1024;
  process.send?.({ cpuMicroseconds: user + system, peakResident, resident, heap } satisfies Usage);
});
process.on('disconnect', () => process.exit());
process.send?.(url);
