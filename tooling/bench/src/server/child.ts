// The server under test, composed as `tollgate serve` composes it. It reports its memory when asked.
import { serve } from '@tollgate/server';

/** In bytes. `heap` is what is left after a full collection. */
export interface Memory {
  readonly peakResident: number;
  readonly resident: number;
  readonly heap: number;
}

const [, , cwd = '.'] = process.argv;
const { url } = await serve({ cwd, env: process.env, dataDir: 'data', port: 0 });
process.on('message', () => {
  gc?.();
  const { rss: resident, heapUsed: heap } = process.memoryUsage();
  const peakResident = process.resourceUsage().maxRSS * 1024;
  process.send?.({ peakResident, resident, heap } satisfies Memory);
});
process.on('disconnect', () => process.exit());
process.send?.(url);
