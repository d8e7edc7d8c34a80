import type { BlobStore } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { CallId, Outcome, SessionId } from '@tollgate/types';
import { acts, present } from '../state/call.ts';
import type { SessionState } from '../state/state.ts';
import type { Turn } from '../state/turn.ts';
import { isUnwritable } from './outage.ts';
import { send } from './send.ts';
import type { ClaimTerms, SessionStore } from './session-store.ts';
import { SessionWriter } from './session-writer.ts';
import type { UnsentEntry } from './storable.ts';

/**
 * Removes a finished turn's images, and the secret arguments of calls that have ended. Attachments,
 * and the images of direct calls, stay for as long as their session does.
 */
export function clearSpentBlobs(blobs: BlobStore, state: SessionState, turn?: Turn): Promise<void> {
  const open = [...state.step, ...state.direct];
  const secrets = open.flatMap(({ requested, edit }) => (edit ?? requested).keptApart ?? []);
  const images = turn?.images.map(({ reference }) => reference.id) ?? [];
  return blobs.retain(state.sessionId, [...state.keptBlobs, ...secrets, ...images]);
}

/**
 * The one way to write to a session: claims it, reads it with its inbox, lets `work` record, and then
 * stores all of that and lets the claim go. `work` may have ended the claim itself.
 */
export async function withSession<Value>(
  store: SessionStore,
  sessionId: SessionId,
  terms: ClaimTerms,
  work: (writer: SessionWriter) => Value | Promise<Value>,
): Promise<Value> {
  const claim = await store.claim(sessionId, terms);
  let writer: SessionWriter | undefined;
  try {
    const { session, unread } = await store.load(sessionId);
    writer = new SessionWriter(store, claim, session);
    const { state } = writer;
    const { endedWithSecrets } = state;
    for (const entry of unread) writer.record(entry);
    writer.heedClock();
    const value = await work(writer);
    if (state.endedWithSecrets > endedWithSecrets && !writer.commits.isReleased) {
      await writer.flush();
      await clearSpentBlobs(store.blobs, state, state.turn).catch(() => undefined);
    }
    await writer.close();
    writer.commits.handBack();
    return value;
  } catch (error) {
    await (writer ? writer.close() : claim.abandon()).catch(() => undefined);
    throw error;
  } finally {
    // Outcomes that could not be stored are offered as evidence, to whoever goes on.
    for (const event of writer?.commits.lost ?? []) {
      if (event.type !== 'call_finished') continue;
      const call = present(writer?.state.calls.get(event.callId), 'call');
      if (call.intent && acts(call))
        await sendLateResult(store, sessionId, call.id, call.intent.attempt, event.outcome);
    }
  }
}

/**
 * Moves the inbox into the journal, unless the session has a holder, who will. What was sent is safe
 * already, and the next claim moves it in any case, so a failure here is not the sender's.
 */
export function deliverIfUnheld(store: SessionStore, sessionId: SessionId): Promise<boolean> {
  return withSession(store, sessionId, { brief: true }, () => true).catch((error: unknown) => {
    if (error instanceof TollgateError) return false;
    throw error;
  });
}

/** Offers an outcome that came too late to be the call's result. It is only evidence, and may be lost. */
export async function sendLateResult(
  store: SessionStore,
  sessionId: SessionId,
  callId: CallId,
  attempt: number,
  outcome: Outcome,
): Promise<void> {
  if (outcome.status === 'unknown') return;
  const key = store.newId();
  const entryFor = (state: SessionState): UnsentEntry => {
    if (!state.calls.get(callId)?.intent) throw new Error('The session has been deleted.');
    return { type: 'late_result', callId, attempt, outcome };
  };
  const offer = (): Promise<void> => send(store, sessionId, entryFor, key);
  try {
    await offer();
  } catch (error) {
    // The journal may be closed by now, and nobody is waiting for this.
    if (!isUnwritable(error)) return;
    try {
      await store.outage.outlast(sessionId, error, offer);
    } catch {
      store.troubles.report({ type: 'outcome_lost', sessionId, callId, status: outcome.status });
      return;
    }
  }
  try {
    await deliverIfUnheld(store, sessionId);
  } catch {
    // It is stored, and the next claim moves it.
  }
}
