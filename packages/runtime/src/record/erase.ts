// Deletes many sessions: all of one person's, or all that are old. The index only finds them. Whether
// one goes is decided from its own journal, under its claim.
import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import type { FoundEntry } from '@tollgate/ports';
import { SessionId, TollgateError } from '@tollgate/types';
import type { Attributes, Erasure } from '@tollgate/types';
import { AttributesOption, kindOf, Name, parseOption } from '@tollgate/types/internal';
import { isRefusedJournal } from '@tollgate/types/internal';
import { z } from 'zod';
import { statusOf } from '../journal/commit-queue.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { hasNextTurn } from '../state/state.ts';
import type { SessionState } from '../state/state.ts';
import { checkDeletable, childrenOf, deleteSession, unlessInvalid } from './delete-session.ts';
import { whoseIs } from './index/derive.ts';
import { indexedIn, SESSION_KEY } from './index/entries.ts';
import type { Indexer } from './index/indexer.ts';
import { entriesOf } from './index/lists.ts';
import type { Lists } from './index/lists.ts';
import { checkQuery } from './index/queries.ts';

/** Which sessions to erase, with their subagents': those that have all these attributes, or one by its id. */
export interface ErasureRequest {
  readonly attributes?: Attributes;
  readonly sessionId?: string;
  /** Only this tenant's. */
  readonly tenant?: string;
  /** Says what would happen, and changes nothing. */
  readonly dryRun?: boolean;
}

const Request = z
  .strictObject({
    attributes: AttributesOption.optional(),
    sessionId: SessionId.optional(),
    tenant: Name.optional(),
    dryRun: z.boolean().optional(),
  })
  .refine(
    ({ attributes = {}, sessionId }) =>
      Object.keys(attributes).length > 0 !== (sessionId !== undefined),
    'give either at least one attribute, or a sessionId',
  );

/** Which finished sessions to delete: those whose last event is older than `before`. */
export interface Expiry {
  readonly before: number;
  readonly signal?: AbortSignal;
  /** For automations: their sessions in place of all others, and only those that this lets go. */
  readonly kind?: 'automation';
  readonly isFinished?: (sessionId: string) => Promise<boolean>;
}

const ExpiryOption = z
  .strictObject({
    before: z.number(),
    signal: z.instanceof(AbortSignal).optional(),
    kind: z.literal('automation').optional(),
    isFinished: z.custom<Expiry['isFinished']>((value) => typeof value === 'function').optional(),
  })
  // An automation's grants are in a session that is at rest too.
  .refine(({ kind, isFinished }) => !kind || isFinished, 'give isFinished with kind');

/** What deleting needs. */
export interface Eraser {
  readonly store: SessionStore;
  readonly indexer: Indexer;
  readonly lists: Lists;
}

/** Whether an error is about one session, so that the others can still go. */
const isOwnFault = (error: unknown): error is TollgateError =>
  kindOf(error) === 'conflict' || isRefusedJournal(error);

async function withDescendants(store: SessionStore, sessionId: SessionId): Promise<SessionId[]> {
  const state = await store.peek(sessionId).catch(unlessInvalid);
  const below = await Promise.all(childrenOf(state).map((id) => withDescendants(store, id)));
  return state?.length === 0 ? [] : [sessionId, ...below.flat()];
}

async function wouldDelete(store: SessionStore, { sessionId, held }: Found): Promise<SessionId[]> {
  if (held) {
    const message = `The session ${sessionId} is running. Cancel it, or wait for it to end.`;
    throw new TollgateError('session_busy', message);
  }
  const state = await store.peek(sessionId).catch(unlessInvalid);
  if (state) await checkDeletable(store, state);
  return [sessionId, ...(await withDescendants(store, sessionId))];
}

type Found = Pick<FoundEntry, 'sessionId' | 'held'>;

/** The oldest first, so that a parent comes before its subagents. */
async function matching(
  { store, lists }: Eraser,
  { attributes, sessionId, tenant }: z.output<typeof Request>,
): Promise<Found[]> {
  const { query } = checkQuery('sessions', { attributes, tenant });
  return lists.answer(async () => {
    const entry = sessionId && (await store.journal.index.get(sessionId, SESSION_KEY));
    if (sessionId && !entry) return [];
    const span = entry && { since: entry.time, until: entry.time + 1 };
    const found: Found[] = [];
    for await (const one of entriesOf(store, { ...query, ...span }, 'oldest'))
      if (!sessionId || one.sessionId === sessionId) found.push(one);
    return found;
  });
}

/** The damaged sessions that the index has never read, any of which could have those attributes. */
async function unknowable(
  store: SessionStore,
  tenant: string | undefined,
): Promise<Erasure['kept']> {
  const { query } = checkQuery('sessions', { status: 'damaged', tenant });
  const message = 'It is damaged, so nobody can tell whose it is. Erase it by its id.';
  const found: Erasure['kept'][number][] = [];
  for await (const entry of entriesOf(store, query, 'oldest')) {
    const { summary, problem } = indexedIn(entry);
    if (problem && summary.updatedAt === 0)
      found.push({ sessionId: entry.sessionId, code: problem.code, message });
  }
  return found;
}

export async function erase(eraser: Eraser, given: unknown): Promise<Erasure> {
  const request = parseOption(Request, given, 'request_invalid', []);
  const { attributes = {}, tenant, dryRun } = request;
  const { store } = eraser;
  const hasAll = ({ attributes: own = {} }: SessionState): boolean =>
    Object.entries(attributes).every(
      ([key, value]) => Object.hasOwn(own, key) && String(own[key]) === String(value),
    );
  // Of one that is damaged or gone, the index is all that there is to go by.
  const isMeant = (state?: SessionState): boolean => !state || state.length === 0 || hasAll(state);

  const deleted = new Set<SessionId>();
  const kept: Erasure['kept'][number][] = [];
  for (const found of await matching(eraser, request)) {
    const { sessionId } = found;
    if (deleted.has(sessionId)) continue;
    try {
      const state = tenant === undefined ? undefined : await store.peekIfSound(sessionId);
      if (state?.origin && (await whoseIs(store, state)).tenant !== tenant) continue;
      const ids = dryRun
        ? await wouldDelete(store, found)
        : await deleteSession({ ...eraser, reason: 'erased', isMeant }, sessionId);
      for (const id of ids) deleted.add(id);
    } catch (error) {
      if (!isOwnFault(error)) throw error;
      kept.push({ sessionId, code: error.code, message: error.message });
    }
  }
  if (!request.sessionId) kept.push(...(await unknowable(store, tenant)));
  // Also when nothing matched: an earlier erasure may have been cut short before this step.
  if (!dryRun) await store.journal.scrub();
  return { sessionIds: [...deleted], kept: kept.filter((one) => !deleted.has(one.sessionId)) };
}

/** A turn that can be resumed, a request, a doubt and an unread message each keep a session open. */
const isFinished = (state: SessionState): boolean =>
  statusOf(state) === 'idle' && !hasNextTurn(state);

/** Gives how many sessions went, with the subagents'. */
export async function deleteFinished(eraser: Eraser, given: unknown): Promise<number> {
  const expiry = parseOption(ExpiryOption, given, 'request_invalid', []);
  const { before, signal, kind = ['agent', 'calls', 'correction'] } = expiry;
  const { store, lists } = eraser;
  const isMeant = (state?: SessionState): boolean =>
    state !== undefined && isFinished(state) && (state.lastEvent?.time ?? Infinity) < before;
  let count = 0;
  for (const status of ['idle', 'failed']) {
    const { query } = checkQuery('sessions', { status, kind, until: before });
    await lists.answer(async () => {
      for await (const entry of entriesOf(store, query, 'oldest')) {
        if (signal?.aborted) return;
        if (entry.held || indexedIn(entry).summary.updatedAt >= before) continue;
        await nextLoopTurn();
        try {
          // A look first, since a claim would turn the session's next request away.
          if (!isMeant(await store.peek(entry.sessionId))) continue;
          if (expiry.isFinished && !(await expiry.isFinished(entry.sessionId))) continue;
          const deleting = { ...eraser, reason: 'expired', isMeant } as const;
          count += (await deleteSession(deleting, entry.sessionId)).length;
        } catch (error) {
          if (!isOwnFault(error)) throw error;
        }
      }
    });
  }
  return count;
}
