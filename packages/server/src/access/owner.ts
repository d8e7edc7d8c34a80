import { tenancyOf } from '@tollgate/host/internal';
import type { Tenancy } from '@tollgate/host/internal';
import type { Runtime, SessionSummary } from '@tollgate/runtime';
import type { RuntimeEvent } from '@tollgate/types';
import { codeOf, isRefusedJournal } from '@tollgate/types/internal';

const MAX_KEPT_OWNERS = 100_000;

/** The event that began a session: its first turn, or its first direct call. */
export const beginningOf = (
  events: readonly RuntimeEvent[],
): Extract<RuntimeEvent, { type: 'turn_started' | 'call_opened' }> | undefined =>
  events.find((event) => event.type === 'turn_started' || event.type === 'call_opened');

/**
 * Who began a session, and so owns it. Nothing, if it has not begun. One that does not verify is
 * nobody's, since nothing can be learnt from it.
 */
export async function ownerOf(
  runtime: Runtime,
  sessionId: string,
): Promise<{ readonly caller?: string } | undefined> {
  try {
    const beginning = beginningOf(await runtime.events(sessionId));
    return beginning?.type === 'turn_started' ? beginning.terms : beginning;
  } catch (error) {
    if (codeOf(error) === 'session_not_found') return undefined;
    if (isRefusedJournal(error)) return {};
    throw error;
  }
}

type Owner = Pick<Tenancy, 'tenant'> & { readonly caller: string | undefined };
type Owners = Map<string, Owner & { readonly updatedAt: number }>;
const ownersByRuntime = new WeakMap<Runtime, Owners>();

/** A listed session's owner. It is kept until the session changes: a deleted one's name is free. */
export async function listedOwnerOf(
  runtime: Runtime,
  { sessionId, updatedAt }: SessionSummary,
): Promise<Owner> {
  const owners = ownersByRuntime.get(runtime) ?? (new Map() as Owners);
  ownersByRuntime.set(runtime, owners);
  const known = owners.get(sessionId);
  if (known?.updatedAt === updatedAt) return known;
  const { tenant } = await tenancyOf(runtime, sessionId);
  const owner = { tenant, caller: (await ownerOf(runtime, sessionId))?.caller, updatedAt };
  if (known || owners.size < MAX_KEPT_OWNERS) owners.set(sessionId, owner);
  return owner;
}
