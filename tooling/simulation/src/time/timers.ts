import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import type { Scheduler } from './scheduler.ts';

/**
 * Puts the timers of simulated processes on the clock of whichever scheduler `time` has, until the returned function is
 * called. Other code keeps the real ones, so a journal's driver works as it always does.
 */
export function takeOverTimers(time: { readonly scheduler: Scheduler }): () => void {
  const real = { setTimeout, clearTimeout };
  const promised = { setTimeout: timers.setTimeout, setImmediate: timers.setImmediate };

  Object.assign(globalThis, {
    setTimeout(callback: (...args: unknown[]) => void, delayMs = 0, ...args: unknown[]) {
      const { scheduler } = time;
      if (!scheduler.current) return real.setTimeout(callback, delayMs, ...args);
      const timer = scheduler.schedule(scheduler.current, delayMs, () => callback(...args));
      // A simulated process lives until it is killed, so a timer that would not keep it alive fires too.
      return Object.assign(timer, { unref: () => timer });
    },
    clearTimeout(timer?: NodeJS.Timeout) {
      if (!time.scheduler.cancel(timer)) real.clearTimeout(timer);
    },
  });
  Object.assign(timers, {
    setTimeout: (...args: Parameters<typeof timers.setTimeout>) =>
      time.scheduler.current
        ? time.scheduler.sleep(args[0] ?? 0, time.scheduler.current)
        : promised.setTimeout(...args),
    setImmediate: (...args: Parameters<typeof timers.setImmediate>) =>
      time.scheduler.current
        ? time.scheduler.sleep(0, time.scheduler.current)
        : promised.setImmediate(...args),
  });
  syncBuiltinESMExports();

  return () => {
    Object.assign(globalThis, real);
    Object.assign(timers, promised);
    syncBuiltinESMExports();
  };
}
