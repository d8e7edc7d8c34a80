import type { Scheduler } from './scheduler.ts';

/**
 * Gives each simulated process its own `Date.now` and `performance.now`, until the returned function
 * is called. Other code keeps the real ones.
 */
export function takeOverClocks(scheduler: Scheduler): () => void {
  const real = { wall: Date.now, monotonic: performance.now.bind(performance) };
  Date.now = () =>
    scheduler.current ? scheduler.now + scheduler.current.clockErrorMs : real.wall();
  performance.now = () =>
    scheduler.current ? scheduler.now - scheduler.current.startedAt : real.monotonic();

  return () => {
    Date.now = real.wall;
    Reflect.deleteProperty(performance, 'now');
  };
}
