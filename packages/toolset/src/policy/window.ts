import { durationMs } from '@tollgate/types/internal';
import { Timestamp } from './cel/time.ts';

/** How long a limit counts a call. */
export interface Span {
  /** A rolling duration such as `24h` or `7d`, or `day`, `month` or `running`. Defaults to for ever. */
  readonly within?: string;
  /** For `day` and `month`: whose calendar, such as `Europe/Paris`. */
  readonly timeZone?: string;
}

/** What a limit counts at one moment. */
export interface Window {
  /** Charges count if they were made after this. */
  readonly since: number;
  /** When a charge that is made now stops counting. */
  readonly until?: number;
  readonly whileRunning?: boolean;
}

const DAY_MS = 86_400_000;

export const isCalendar = (within: string | undefined): within is 'day' | 'month' =>
  within === 'day' || within === 'month';

/** When a date begins in a zone. A change of the clocks can skip its midnight, or repeat it. */
function startOf(midnight: number, timeZone: string): number {
  const clock = (at: number): number => Timestamp.at(at).clockIn(timeZone).getTime();
  const moments = [midnight - DAY_MS, midnight + DAY_MS].map((at) => midnight - (clock(at) - at));
  return Math.min(...moments.filter((at) => clock(at) >= midnight));
}

/** The latest of each calendar, since to ask a zone for its clocks costs more than a whole call. */
const periods = new Map<string, { readonly since: number; readonly until: number }>();

function periodOf(unit: 'day' | 'month', timeZone: string, now: number): Window {
  const known = periods.get(unit + timeZone);
  if (known && known.since < now && now < known.until) return known;
  const clock = Timestamp.at(now).clockIn(timeZone);
  const [year, month, day] = [clock.getUTCFullYear(), clock.getUTCMonth(), clock.getUTCDate()];
  const [first, next] =
    unit === 'day'
      ? [Date.UTC(year, month, day), Date.UTC(year, month, day + 1)]
      : [Date.UTC(year, month), Date.UTC(year, month + 1)];
  const period = { since: startOf(first, timeZone) - 1, until: startOf(next, timeZone) };
  periods.set(unit + timeZone, period);
  return period;
}

/** The window of a limit that has been checked. */
export function windowOf({ within, timeZone = 'UTC' }: Span, time: number): Window {
  const now = Math.floor(time);
  if (within === undefined) return { since: 0 };
  if (within === 'running') return { since: 0, whileRunning: true };
  if (isCalendar(within)) return periodOf(within, timeZone, now);
  const length = durationMs(within);
  if (length === undefined) throw new Error(`${JSON.stringify(within)} is not a duration.`);
  return { since: Math.max(0, now - length), until: now + length };
}
