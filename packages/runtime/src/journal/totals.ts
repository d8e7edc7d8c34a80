import { createHmac } from 'node:crypto';
import type { Totals } from '@tollgate/ports';
import { digestOf } from '@tollgate/toolset/internal';
import type { Json } from '@tollgate/types';
import type { LimitReading } from '@tollgate/types/internal';

/** The customer 7 of an application's code is the customer "7" of a command line. */
function asText(key: Json): Json {
  if (Array.isArray(key)) return key.map(asText);
  if (key === null || typeof key !== 'object') return String(key);
  return Object.fromEntries(Object.entries(key).map(([name, value]) => [name, asText(value)]));
}

type Named = Pick<LimitReading, 'rule' | 'key'>;

/** The same text for all that count toward one total. */
export const totalNameOf = (tenant: string, { rule, key }: Named): string =>
  digestOf(key === undefined ? [tenant, rule] : [tenant, rule, asText(key)]);

/** What a store knows a total by. It outlives the sessions that named its key, and so must not tell it. */
export async function totalIdOf(totals: Totals, tenant: string, named: Named): Promise<string> {
  return createHmac('sha256', await totals.secret())
    .update(totalNameOf(tenant, named))
    .digest('hex');
}
