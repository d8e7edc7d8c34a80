import type { SessionId } from '@tollgate/types';
import { recheck } from '../call/recovery.ts';
import { withSession } from '../journal/with-session.ts';
import { isDirect, present } from '../state/call.ts';
import { checksOf, ripe } from '../state/timers.ts';
import type { CheckedCall } from './call-request.ts';
import { agentToAsk } from './equipment.ts';
import type { Setup } from './invocation.ts';
import { withMeans } from './means.ts';

/**
 * Asks the tools about a session's unknown outcomes that are due for it. This takes no run, so a turn
 * that waits wakes only once there is news. Each call has a claim of its own, which others wait for.
 */
export async function recheckDue(
  setup: Setup,
  sessionId: SessionId,
  authority: CheckedCall['authority'],
  closing: AbortSignal,
): Promise<void> {
  const { store, draining } = setup;
  const seen = await store.peek(sessionId);
  const rootSessionId = seen.origin?.rootId ?? sessionId;
  for (const { call: due } of ripe(checksOf(seen), store.now)) {
    const agent = agentToAsk(setup, seen, due);
    const signals = [closing, draining.signal];
    const errand = { agent, capability: agent.capability, sessionId, rootSessionId, authority };
    await withMeans(setup, { ...errand, signals }, (scopeFor) =>
      withSession(store, sessionId, { brief: true }, async (writer) => {
        const { state } = writer;
        const call = ripe(checksOf(state), store.now).find((one) => one.call.id === due.id)?.call;
        if (!call) return;
        if (isDirect(call)) writer.stamp = undefined;
        const { caller, roles, tainted } = present(call.intent, 'intent').proposal.facts;
        await recheck({ ...scopeFor(writer), askerOf: () => ({ caller, roles, tainted }) }, call);
      }),
    );
  }
}
