import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import type { Caller } from '../access/caller.ts';
import { ownSession } from '../access/tenancy.ts';
import type { OwnSession } from '../access/tenancy.ts';
import { ifMissing } from './execution.ts';

const requestNotFound = (): TollgateError =>
  new TollgateError('request_not_found', 'There is no such request. List the open ones.');

/** Finds a request's session among a caller's. A request's id is its session's, a dot and a suffix. */
export async function sessionAsking(
  runtime: Runtime,
  caller: Caller,
  id: string,
): Promise<OwnSession> {
  const given = /^(.+)\.[^.]+$/.exec(id)?.[1];
  const own = given && (await ownSession(runtime, caller, given).catch(ifMissing));
  // The runtime goes by the id as it is, so a bare name would reach a session of no tenant.
  if (!own || own.sessionId !== given) throw requestNotFound();
  return own;
}
