import { durationMs } from '@tollgate/types/internal';
import { z } from 'zod';
import { usageError } from './failure.ts';

/** A time of day needs its zone, since a guess would silently shift a list by hours. */
const Dated = z.union([
  z.iso.date(),
  z.iso.datetime({ offset: true }),
  z.iso.datetime({ offset: true, precision: -1 }),
]);

/** Reads a duration before now or a date, as Unix milliseconds. A date alone begins at midnight UTC. */
export function parseMoment(flag: string, given: string | undefined): number | undefined {
  if (given === undefined) return undefined;
  const text = given.trim();
  const date = Dated.safeParse(text.toUpperCase().replace(' ', 'T')).data;
  if (date !== undefined) return Date.parse(date);
  const agoMs = durationMs(text);
  if (agoMs !== undefined) return Date.now() - agoMs;
  throw usageError(
    `Give ${flag} as a duration (30m, 12h, 7d), a date (2026-03-01), or a time with its zone (2026-03-01T09:00Z).`,
  );
}
