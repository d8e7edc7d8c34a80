import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import { CHILD_PREFIX } from '../calls/delegation.ts';
import { deliverIfUnheld } from '../inbox/send.ts';
import type { Sender } from '../inbox/send.ts';
import { placementOf } from '../inbox/waiting.ts';
import { needsRun } from '../runner/needs-run.ts';
import { isDue } from '../state/due.ts';

/** These run under a grant. An agent that took one up would act with its own rights instead. */
const AUTOMATION_PREFIX = 'automation:';

/** The session at a child's top, if running that would get to the child's work. */
async function dueRootOf(sender: Sender, childId: SessionId): Promise<SessionId | undefined> {
  const { store } = sender;
  const child = await deliverIfUnheld(sender, childId);
  if (!child || !isDue(child)) return undefined;
  try {
    const { rootId } = await placementOf(store, child);
    return (await needsRun(store, await store.peek(rootId))) ? rootId : undefined;
  } catch (error) {
    // One parent that is refused must not hide all the sessions that are listed after its child.
    if (error instanceof TollgateError) return undefined;
    throw error;
  }
}

/** Only its parent can run a child, so a child that is due stands for the session at its top. */
export async function* dueSessions(sender: Sender): AsyncGenerator<SessionId> {
  const { store } = sender;
  for await (const { sessionId, held } of store.listAll({ due: true })) {
    if (held || sessionId.startsWith(AUTOMATION_PREFIX)) continue;
    const dueId = sessionId.startsWith(CHILD_PREFIX)
      ? await dueRootOf(sender, sessionId)
      : sessionId;
    if (dueId) yield dueId;
  }
}
