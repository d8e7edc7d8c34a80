import type { Runtime } from '@tollgate/runtime';
import type { Erasure } from '@tollgate/types';
import type { Caller } from './caller.ts';
import { withoutLocation } from './findings.ts';
import { ownSession } from './reach.ts';

/** Erases within a caller's tenant. A session that is not there is no error, so a repeat is harmless. */
export async function eraseFor(
  runtime: Runtime,
  caller: Caller,
  { sessionId: given, ...request }: Omit<Parameters<Runtime['erase']>[0], 'tenant'>,
): Promise<Erasure> {
  const { sessionId } = given === undefined ? {} : await ownSession(runtime, caller, given);
  const erasure = await runtime.erase({ ...request, sessionId, tenant: caller.tenant });
  return { ...erasure, kept: erasure.kept.map(withoutLocation) };
}
