import type { Runtime, SessionSummary } from '@tollgate/runtime';
import { codeOf, isRefusedJournal } from '@tollgate/types/internal';
import type { TurnTerms } from '@tollgate/types/internal';

const MAX_KEPT_OWNERS = 100_000;

/**
 * The terms of a session's first turn, whose `caller` owns the session. One that has not begun has
 * none. One that does not verify is nobody's, since nothing can be learnt from it.
 */
export async function termsOf(
  runtime: Runtime,
  sessionId: string,
): Promise<Partial<TurnTerms> | undefined> {
  try {
    const events = await runtime.events(sessionId);
    return events.find((event) => event.type === 'turn_started')?.terms;
  } catch (error) {
    if (codeOf(error) === 'session_not_found') return undefined;
    if (isRefusedJournal(error)) return {};
    throw error;
  }
}

type Owners = Map<string, { readonly updatedAt: number; readonly owner: string | undefined }>;
const ownersByRuntime = new WeakMap<Runtime, Owners>();

/** A listed session's owner. It is kept until the session changes: a deleted one's name is free. */
export async function listedOwnerOf(
  runtime: Runtime,
  { sessionId, updatedAt }: SessionSummary,
): Promise<string | undefined> {
  const owners = ownersByRuntime.get(runtime) ?? (new Map() as Owners);
  ownersByRuntime.set(runtime, owners);
  const known = owners.get(sessionId);
  if (known?.updatedAt === updatedAt) return known.owner;
  const owner = (await termsOf(runtime, sessionId))?.caller;
  if (known || owners.size < MAX_KEPT_OWNERS) owners.set(sessionId, { updatedAt, owner });
  return owner;
}
