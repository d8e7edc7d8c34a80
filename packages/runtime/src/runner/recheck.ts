// An engine asks tools about unknown outcomes. That takes no run, so a turn that waits wakes only once
// there is news. A tool may be slow to answer, so the session is not held meanwhile.
import type { Json, RequestId, SessionId } from '@tollgate/types';
import { TollgateError } from '@tollgate/types';
import { askTool, NO_FINDING, noteCheck, settleBy } from '../call/reconcile.ts';
import type { Finding } from '../call/reconcile.ts';
import { prepare } from '../call/scope.ts';
import { withSession } from '../journal/with-session.ts';
import { isDirect, present } from '../state/call.ts';
import type { Call } from '../state/call.ts';
import { isInterruption } from '../state/due.ts';
import { NOT_HAPPENED } from '../state/fold-call.ts';
import { dueChecks } from '../state/timers.ts';
import type { CheckedCall } from './call-request.ts';
import type { Setup } from './invocation.ts';
import { withMeans } from './means.ts';

/** A session to look at, and on what terms. */
interface Errand {
  readonly sessionId: SessionId;
  readonly rootSessionId: SessionId;
  readonly authority: CheckedCall['authority'];
  readonly signals: readonly AbortSignal[];
}

interface Answer {
  readonly finding: Finding;
  readonly observations: readonly Json[];
}

const NO_ANSWER: Answer = { finding: NO_FINDING, observations: [] };

async function ask(setup: Setup, errand: Errand, call: Call): Promise<Answer> {
  const { facts } = present(call.intent, 'intent').proposal;
  const agent = setup.agents.get(facts.agent);
  if (!agent) return NO_ANSWER;
  const observations: Json[] = [];
  const observe = async (observation: Json): Promise<void> => void observations.push(observation);
  return withMeans(setup, { ...errand, agent, capability: agent.capability }, async (scopeFor) => {
    const own = await withSession(setup.store, errand.sessionId, { brief: true }, scopeFor);
    const scope = { ...own, askerOf: () => facts };
    const finding = await askTool(scope, call, await prepare(scope, call), { observe });
    return { finding, observations };
  });
}

/** While its request is open, a call has made no other attempt, so the answer still holds. */
function record(
  { store }: Setup,
  { sessionId }: Errand,
  requestId: RequestId,
  { finding, observations }: Answer,
): Promise<void> {
  return withSession(store, sessionId, { brief: true }, (writer) => {
    const call = writer.state.requests.get(requestId);
    if (call?.request?.requestId !== requestId) return;
    const { id: callId, request: opened } = call;
    if (isDirect(call)) writer.stamp = undefined;
    for (const observation of observations)
      writer.record({ type: 'call_observed', callId, observation });
    if (!settleBy(writer, call, finding)) return noteCheck(writer, call, finding);
    // Nobody wants it any more, so it must not go through the gate again.
    if ('wasAborted' in opened.request && call.phase === 'pending')
      writer.record({ type: 'call_finished', callId, outcome: NOT_HAPPENED });
  });
}

/** Asks about those that are due. A tool or a right that this process lacks is only a check in vain. */
export async function recheckDue(
  setup: Setup,
  sessionId: SessionId,
  authority: CheckedCall['authority'],
  closing: AbortSignal,
): Promise<void> {
  const { store, draining } = setup;
  const state = await store.peek(sessionId);
  const rootSessionId = state.origin?.rootId ?? sessionId;
  const errand = { sessionId, rootSessionId, authority, signals: [closing, draining.signal] };
  const due = dueChecks(state, store.now).map((call) => [call, call.request?.requestId] as const);
  for (const [call, requestId] of due) {
    const answer = await ask(setup, errand, call).catch((error: unknown) => {
      if (error instanceof TollgateError && !isInterruption(error.code)) return NO_ANSWER;
      throw error;
    });
    if (errand.signals.some(({ aborted }) => aborted)) return;
    await record(setup, errand, present(requestId, 'request'), answer);
  }
}
