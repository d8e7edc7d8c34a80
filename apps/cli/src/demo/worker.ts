import { once } from 'node:events';
import type { Handler } from '../context.ts';
import { usageError } from '../failure.ts';
import { EXIT } from '../io.ts';
import { openShop, SESSION } from './shop.ts';

/** The process that the demo kills. It resumes the refund, pays, and never hears back. */
export const demoWorker: Handler = async (_context, folder) => {
  if (!process.send) throw usageError('Only `tollgate demo` starts this; run that instead.');
  const runtime = await openShop(folder, async () => {
    process.send?.('paid');
    // Should the demo die first, this process must not stay behind.
    if (process.connected) await once(process, 'disconnect');
  });
  await runtime.resume(SESSION).finally(() => runtime.close());
  return EXIT.failed;
};
