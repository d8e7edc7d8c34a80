import { isInForce } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import type { Setup } from '../setup/setup.ts';

/** A store that is on hold may have forgotten what it did, so nothing goes on unattended. */
export const isOnHold = async ({ records }: Setup): Promise<boolean> =>
  isInForce(await records.latestHold());

export const onHold = (): TollgateError =>
  new TollgateError(
    'journal_on_hold',
    'The store is on hold, so no automation runs. Have an operator lift the hold.',
  );
