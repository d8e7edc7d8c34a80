// A tenant's totals, as people name and correct them.
import { randomBytes } from 'node:crypto';
import type { Runtime } from '@tollgate/runtime';
import type { Json, LimitTotal } from '@tollgate/types';
import { DEFAULT_TENANT, inexactNumberIn } from '@tollgate/types/internal';
import { tenantPrefix } from '../service/tenancy.ts';

export type Correction = Omit<Parameters<Runtime['correctTotal']>[0], 'sessionId'>;

/** The keys that a typed text could mean, the likelier first. An order "7" is mostly a text. */
function keysMeantBy(typed: string): Json[] {
  if (inexactNumberIn(typed) !== undefined) return [typed];
  try {
    const value = JSON.parse(typed) as Json;
    if (typeof value === 'string') return [value];
    return Array.isArray(value) ? [value, typed] : [typed, value];
  } catch {
    return [typed];
  }
}

/** Each limit's total for a typed key: whichever meanings have a charge, or else the likelier. */
export async function totalsByKey(
  runtime: Runtime,
  query: { readonly tenant?: string; readonly rule?: string },
  typed: string,
): Promise<LimitTotal[]> {
  const [likelier = [], other = []] = await Promise.all(
    keysMeantBy(typed).map((key) => runtime.totals({ ...query, key })),
  );
  return likelier.flatMap((first) => {
    const charged = [first, ...other].filter(({ rule, total }) => rule === first.rule && total > 0);
    return charged.length > 0 ? charged : first;
  });
}

/** Sets a total. The session that records it is named so that its tenant's lists hold it. */
export function correctFor(
  runtime: Runtime,
  correction: Correction,
  name = randomBytes(8).toString('hex'),
): ReturnType<Runtime['correctTotal']> {
  const sessionId = `${tenantPrefix(correction.tenant ?? DEFAULT_TENANT)}correction-${name}`;
  return runtime.correctTotal({ ...correction, sessionId });
}
