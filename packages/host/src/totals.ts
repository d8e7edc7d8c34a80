// The totals of the configured policy, for an operator at the command line.
import { TollgateError } from '@tollgate/types';
import type { LimitTotal } from '@tollgate/types';
import { correctFor, totalsByKey } from './callers/totals.ts';
import type { Correction } from './callers/totals.ts';
import { existingJournal } from './data-folder.ts';
import type { HostOptions } from './options.ts';
import { withPolicy } from './policy.ts';
import { openOwnJournal } from './project/find.ts';
import { ownFolder } from './project/own-folder.ts';

const PAGE_TOTALS = 1000;

/** Which totals are meant. `key` is as it was typed. */
export interface WhichTotals {
  readonly tenant?: string;
  readonly rule?: string;
  readonly key?: string;
}

/** All the totals that have a charge, or those of a key. */
export function listTotals(
  options: HostOptions,
  { key, ...query }: WhichTotals,
): Promise<LimitTotal[]> {
  const openJournal = (): ReturnType<typeof existingJournal> => existingJournal(ownFolder(options));
  return withPolicy(options, openJournal, async (runtime) => {
    if (key !== undefined) return totalsByKey(runtime, query, key);
    const all: LimitTotal[] = [];
    for (;;) {
      const page = await runtime.totals({ ...query, after: all.at(-1)?.id, limit: PAGE_TOTALS });
      all.push(...page);
      if (page.length < PAGE_TOTALS) return all;
    }
  });
}

/** Sets a total, whose key is as it was typed. */
export function correctTotal(
  options: HostOptions,
  { key: typed, ...correction }: Omit<Correction, 'key'> & WhichTotals,
): ReturnType<typeof correctFor> {
  const { tenant, rule } = correction;
  return withPolicy(
    options,
    () => openOwnJournal(options),
    async (runtime) => {
      const found = typed === undefined ? [] : await totalsByKey(runtime, { tenant, rule }, typed);
      if (found.length > 1) {
        const keys = found.map(({ key }) => JSON.stringify(key)).join(' and ');
        const message = `The keys ${keys} each have a total; name one by its id.`;
        throw new TollgateError('request_invalid', message);
      }
      return correctFor(runtime, { ...correction, key: found[0]?.key ?? typed });
    },
  );
}
