// A tenant's totals, as people name and correct them.
import { randomBytes } from 'node:crypto';
import type { Runtime } from '@tollgate/runtime';
import type { Json } from '@tollgate/types';
import { DEFAULT_TENANT, OptionError, quoteNumbers, tenantPrefix } from '@tollgate/types/internal';

export type Correction = Omit<Parameters<Runtime['correctTotal']>[0], 'sessionId'>;

/** A key as it was typed: a list or a quoted text is JSON. A number has the total of its text. */
export function typedKey(typed: string | undefined): Json | undefined {
  if (typed === undefined || !/^\s*["[{]/.test(typed)) return typed;
  try {
    return JSON.parse(quoteNumbers(typed)) as Json;
  } catch {
    // Taken as a text, a list whose quotes a shell has eaten would name another total.
    const problem = 'starts as JSON does, but is not JSON. Write a list as ["ann", "7"].';
    throw new OptionError('request_invalid', ['key'], problem);
  }
}

/** Sets a total. The session that records it is named so that its tenant's lists hold it. */
export function recordCorrection(
  runtime: Runtime,
  correction: Correction,
  name = randomBytes(8).toString('hex'),
): ReturnType<Runtime['correctTotal']> {
  const sessionId = `${tenantPrefix(correction.tenant ?? DEFAULT_TENANT)}correction-${name}`;
  return runtime.correctTotal({ ...correction, sessionId });
}
