import { durationMs } from '@tollgate/types/internal';
import { z } from 'zod';
import { key, section } from './fields.ts';

const AGE =
  'must be an age above zero, with its unit, such as 90d or 12h; leave it out to keep all.';
/** Whoever writes `6m` for six months would lose all but the last six minutes. */
const MINUTES_OR_MONTHS = /\d\s*m$/i;

/** In milliseconds. */
const age = z
  .string(AGE)
  .trim()
  .refine((text) => !MINUTES_OR_MONTHS.test(text), {
    error: 'could be minutes or months; write it as 30min or as 180d.',
  })
  .transform((text) => durationMs(text.replace(/\s+/g, ' ')))
  .pipe(z.number(AGE));

/** The milliseconds for which each kind of record is kept. One that is missing is kept for ever. */
type Retention<Kind extends string> = Partial<Record<Kind, number>>;

/** One age for all of these kinds of record, or an age for each. It takes what an editor says of them. */
export function retentionOf<Kind extends string>(
  meanings: Record<Kind, string>,
): z.ZodType<Retention<Kind>> {
  const kinds = Object.entries<string>(meanings);
  const each = section(Object.fromEntries(kinds.map(([kind, says]) => [kind, key(age, says)])));
  const forAll = (ageMs: number): object =>
    Object.fromEntries(kinds.map(([kind]) => [kind, ageMs]));
  return z
    .union([age, each])
    .transform((given) => (typeof given === 'number' ? forAll(given) : given));
}
