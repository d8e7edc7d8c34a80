// What the lists of sessions, calls and requests all take and give.
import type { Attributes } from '@tollgate/types';
import { MAX_SEARCH_CHARACTERS, OptionError } from '@tollgate/types/internal';
import { z } from 'zod';
import { pageOf, Paging } from './shapes.ts';

const TIME_RULE = 'Unix milliseconds, a date in UTC, or a time such as 2026-03-01T09:00:00Z';

const Time = z
  .union([z.string().regex(/^\d{1,15}$/), z.iso.date(), z.iso.datetime({ offset: true })], {
    error: `must be ${TIME_RULE}`,
  })
  .transform((text) => (/^\d+$/.test(text) ? Number(text) : Date.parse(text)));

export const Finding = Paging.extend({
  search: z
    .string()
    .max(MAX_SEARCH_CHARACTERS)
    .optional()
    .describe('Plain text. Each of its words must be there, whole, in any case and any order.'),
  attribute: z
    .preprocess(
      (given: string | string[]) => [given].flat(),
      z.array(z.string().regex(/=/, 'must be KEY=VALUE')),
    )
    .optional()
    .describe('`KEY=VALUE`. Repeat it for several, which must all hold.'),
  since: Time.optional().describe(`From then on: ${TIME_RULE}.`),
  until: Time.optional().describe('Up to then, and not including it.'),
  count: z.enum(['true', 'false']).optional().describe('Adds `total`.'),
});

function attributesIn(pairs: readonly string[]): Attributes {
  const attributes = new Map<string, string>();
  for (const pair of pairs) {
    const key = pair.slice(0, pair.indexOf('='));
    const value = pair.slice(key.length + 1);
    if ((attributes.get(key) ?? value) !== value) {
      const problem = 'gives one key two values, and no session has both. Ask for each in turn.';
      throw new OptionError('request_invalid', ['attribute'], problem);
    }
    attributes.set(key, value);
  }
  return Object.fromEntries(attributes);
}

/** A query in the runtime's words. */
export function askedIn<Query extends z.output<typeof Finding>>({
  attribute = [],
  count,
  ...rest
}: Query): Omit<Query, 'attribute' | 'count'> & { attributes: Attributes; count: boolean } {
  return { ...rest, attributes: attributesIn(attribute), count: count === 'true' };
}

export const foundOf = <Item extends z.ZodType>(
  item: Item,
): z.ZodObject<ReturnType<typeof pageOf<Item>>['shape'] & { total: z.ZodOptional<z.ZodNumber> }> =>
  pageOf(item).extend({ total: z.number().optional().describe('How many all the pages hold.') });
