import type { Claim, Leaf } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import { codeOf, isJsonObject, parseJson } from '@tollgate/types/internal';
import { deletionLeaf } from '../chain/leaf.ts';
import type { DeletionReason, Statement } from '../chain/leaf.ts';
import { statusOf } from '../journal/commit-queue.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { deliverIfUnheld } from '../journal/with-session.ts';
import { acts } from '../state/call.ts';
import { endsOfRunning } from '../state/charges.ts';
import type { SessionState } from '../state/state.ts';
import { isStep } from './index/calls.ts';
import { leafWriterOf, whoseIs } from './index/derive.ts';
import type { Indexer } from './index/indexer.ts';

/** A deletion, and what it needs. */
export interface Deleting {
  readonly store: SessionStore;
  readonly indexer: Indexer;
  readonly reason: DeletionReason;
  /** Has the last word, under the claim. It gets no state for a session that does not verify. */
  readonly isMeant?: (state: SessionState | undefined) => boolean;
}

/** A journal that does not verify can still be deleted. What it holds is then not known. */
export function unlessInvalid(error: unknown): undefined {
  if (codeOf(error) !== 'journal_invalid') throw error;
}

export const childrenOf = (state: SessionState | undefined): SessionId[] =>
  [...(state?.calls.values() ?? [])].flatMap(({ intent }) => intent?.child?.sessionId ?? []);

/** Deleting the only record of an action in doubt would make the doubt vanish, unanswered. */
async function checkSettled(store: SessionStore, state: SessionState): Promise<void> {
  for (const call of state.calls.values()) {
    const { intent, phase, request, tool } = call;
    if (intent?.child) {
      const child = await store.peek(intent.child.sessionId).catch(unlessInvalid);
      if (child) await checkSettled(store, child);
      continue;
    }
    const unknown = request?.request.kind === 'unknown_outcome' ? request.requestId : undefined;
    if (!unknown && !(phase === 'started' && acts(call))) continue;
    const advice = unknown ? `Settle ${unknown}` : 'Resume or cancel the session, and settle it';
    const message = `A call of ${tool} may or may not have happened. ${advice} first.`;
    throw new TollgateError('session_unsettled', message);
  }
}

/** Throws if a session, with its subagents', is still needed. */
export async function checkDeletable(store: SessionStore, state: SessionState): Promise<void> {
  const { delegatedBy, lineage } = state.turn?.terms ?? {};
  if (delegatedBy && lineage?.parentSessionId) {
    const parent = await store.peek(lineage.parentSessionId).catch(() => undefined);
    // Its parent would take a missing child for one that never began, and run it again.
    const isAwaited = parent?.calls.get(delegatedBy)?.phase === 'started';
    // Nor could anyone settle an unknown outcome that the parent has from it.
    const isDoubted = [...(parent?.doubts.keys() ?? [])].some((id) => state.requests.has(id));
    if (isAwaited || isDoubted) {
      throw new TollgateError(
        'session_is_child',
        `${lineage.parentSessionId} still needs this session. Finish or delete that one.`,
      );
    }
  }
  await checkSettled(store, state);
}

/** Whom a deletion's leaves are about. Of a session that is damaged or gone, only its leaves can tell. */
async function subjectsOf(
  store: SessionStore,
  sessionId: SessionId,
  state: SessionState | undefined,
): Promise<Pick<Statement, 'session' | 'tenant'>[]> {
  if (state && state.length > 0) {
    const { session } = leafWriterOf((await store.load(sessionId)).session);
    return [{ session, tenant: (await whoseIs(store, state)).tenant }];
  }
  const statements = (await store.journal.log.about(sessionId))
    .map(({ body }) => parseJson(body))
    .filter((value) => isJsonObject(value) && typeof value.session === 'string')
    .map((value) => value as unknown as Statement);
  return [...new Map(statements.map((one) => [one.session, one])).values()];
}

/** Logs the session's outstanding calls, and then its deletion in the transaction that deletes it. */
async function deleteLogged(
  { store, indexer, reason }: Deleting,
  claim: Claim,
  sessionId: SessionId,
  state: SessionState | undefined,
): Promise<void> {
  const leaves: Leaf[] = [];
  if (!state || !isStep(state)) {
    await indexer.catchUp('calls', { among: [sessionId] });
    for (const subject of await subjectsOf(store, sessionId, state))
      leaves.push({ body: deletionLeaf(subject, reason, store.now()) });
  }
  if (leaves.length === 0) await claim.deleteSession();
  else await indexer.append(leaves, (append) => claim.deleteSession(append));
  store.cache.delete(sessionId);
  store.live.emit(`deleted ${sessionId}`);
}

async function deleteTree(
  deleting: Deleting,
  sessionId: SessionId,
  isRoot: boolean,
): Promise<SessionId[]> {
  const { store, isMeant = () => true } = deleting;
  // A settlement that is still in the inbox may have a charge to give back.
  const { unread = [] } = (await store.load(sessionId).catch(unlessInvalid)) ?? {};
  if (unread.length > 0) await deliverIfUnheld(store, sessionId);
  const claim = await store.claim(sessionId, { brief: true });
  try {
    const state = await store.peek(sessionId).catch(unlessInvalid);
    if (isRoot && !isMeant(state)) return [];
    if (isRoot && state) await checkDeletable(store, state);
    // Nothing else could ever end a read that was cut short, or a call that has asked a question.
    const charges = state ? endsOfRunning(state) : [];
    if (state && charges.length > 0) {
      const unchanged = { records: [], status: statusOf(state), inboxRead: 0 };
      await claim.append({ ...unchanged, time: store.now(), charges });
    }
    // The parent goes first, so that it never finds a child missing.
    await deleteLogged(deleting, claim, sessionId, state);
    const deleted = isRoot || state?.length !== 0 ? [sessionId] : [];
    for (const childId of childrenOf(state))
      deleted.push(...(await deleteTree(deleting, childId, false)));
    return deleted;
  } finally {
    await claim.abandon();
  }
}

/** Deletes a session and its subagents' sessions, and gives their ids. */
export function deleteSession(deleting: Deleting, sessionId: SessionId): Promise<SessionId[]> {
  return deleteTree(deleting, sessionId, true);
}
