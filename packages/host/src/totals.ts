// The totals of the configured policy, for an operator at the command line.
import type { Runtime } from '@tollgate/runtime';
import type { LimitTotal } from '@tollgate/types';
import { recordCorrection, typedKey } from './callers/totals.ts';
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
export function listTotals(options: HostOptions, which: WhichTotals): Promise<LimitTotal[]> {
  const query = { ...which, key: typedKey(which.key), limit: PAGE_TOTALS };
  async function list(runtime: Runtime): Promise<LimitTotal[]> {
    const all: LimitTotal[] = [];
    for (;;) {
      const page = await runtime.totals({ ...query, after: all.at(-1)?.id });
      all.push(...page);
      if (page.length < PAGE_TOTALS) return all;
    }
  }
  return withPolicy(options, () => existingJournal(ownFolder(options)), list);
}

export function correctTotal(
  options: HostOptions,
  given: Omit<Correction, 'key'> & WhichTotals,
): ReturnType<typeof recordCorrection> {
  const correction = { ...given, key: typedKey(given.key) };
  return withPolicy(
    options,
    () => openOwnJournal(options),
    (runtime) => recordCorrection(runtime, correction),
  );
}
