import type { Io } from './io.ts';

const SIGNALS = ['SIGINT', 'SIGTERM'] as const;

/** Resolves at the first signal to stop. A second finds no listener, and ends the process at once. */
export function stopSignal(io: Io): Promise<void> {
  return new Promise((resolve) => {
    const stop = (): void => {
      for (const signal of SIGNALS) io.off(signal, stop);
      resolve();
    };
    for (const signal of SIGNALS) io.on(signal, stop);
  });
}
