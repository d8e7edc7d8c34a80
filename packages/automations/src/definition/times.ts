import { messageOf } from '@tollgate/types/internal';
import { Cron } from 'croner';
import type { Schedule } from './definition.ts';

export const DAY_MS = 24 * 60 * 60_000;
/** A day on which the clocks go forward. */
const SHORTEST_DAY_MS = 23 * 60 * 60_000;

const cronOf = ({ cron, timeZone }: Schedule): Cron =>
  new Cron(cron, { timezone: timeZone, mode: '5-part' });

/** The first scheduled time after a moment. */
export function timeAfter(schedule: Schedule, moment: number): number | undefined {
  return cronOf(schedule).nextRun(new Date(moment))?.getTime();
}

/** The last scheduled time at or before a moment. */
export function timeUpTo(schedule: Schedule, moment: number): number | undefined {
  const nextSecond = new Date(Math.floor(moment / 1000) * 1000 + 1000);
  return cronOf(schedule).previousRuns(1, nextSecond)[0]?.getTime();
}

function isTimeZone(timeZone: string): boolean {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
    return true;
  } catch {
    return false;
  }
}

function cronFault(schedule: Schedule, maxRunsPerDay: number, now: number): string | undefined {
  // croner would take a date for a schedule of one run.
  if (!/^(@\w+|\S+(\s+\S+){4})$/.test(schedule.cron) || schedule.cron.includes(':'))
    return 'must have five fields: minute, hour, day, month and weekday.';
  let times: number[];
  try {
    times = cronOf(schedule)
      .nextRuns(2 * maxRunsPerDay + 1, new Date(now))
      .map(Number);
  } catch (error) {
    return `is not a cron line (${messageOf(error).replace(/^CronPattern: /, '')}).`;
  }
  if (times.length === 0) return 'names a time that never comes.';
  const isTooOften = times.some(
    (time, index) => (times[index + maxRunsPerDay] ?? Infinity) - time < SHORTEST_DAY_MS,
  );
  return isTooOften
    ? `fires more than ${maxRunsPerDay} times a day; raise limits.maxRunsPerDay.`
    : undefined;
}

/** What is wrong with a schedule, if anything, and in which of its keys. */
export function scheduleFault(
  schedule: Schedule,
  maxRunsPerDay: number,
  now: number,
): { readonly key: keyof Schedule; readonly problem: string } | undefined {
  if (!isTimeZone(schedule.timeZone))
    return { key: 'timeZone', problem: 'must name a time zone, such as Europe/Paris or UTC.' };
  const problem = cronFault(schedule, maxRunsPerDay, now);
  return problem === undefined ? undefined : { key: 'cron', problem };
}
