import type { Capability } from '@tollgate/ports';
import { onAbort } from '@tollgate/ports/internal';
import type { ExecutionId, SessionId } from '@tollgate/types';
import type { Agent } from '../agent/agent.ts';
import { ExecutionRights } from '../agent/execution-rights.ts';
import { scopeOf } from '../agent/facilities.ts';
import { RequestMedia } from '../agent/media/request-media.ts';
import type { CallScope } from '../call/scope.ts';
import type { SessionWriter } from '../journal/session-writer.ts';
import type { CheckedCall } from './call-request.ts';
import type { Setup } from './invocation.ts';
import { abortedFirst } from './shared-claim.ts';

/** Who is to work on calls outside a run, and where. */
interface Errand {
  readonly agent: Agent;
  readonly capability: Capability;
  readonly sessionId: SessionId;
  readonly rootSessionId: SessionId;
  readonly authority: CheckedCall['authority'];
  readonly signals: readonly (AbortSignal | undefined)[];
}

/** Borrows an agent's rights for as long as `work` takes, which makes a scope of them under its claim. */
export async function withMeans<Value>(
  setup: Setup,
  { agent, capability, sessionId, rootSessionId, authority, signals }: Errand,
  work: (scopeFor: (writer: SessionWriter) => CallScope, signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const { store, sessionFactory } = setup;
  const executionId = store.newId() as ExecutionId;
  const rights = new ExecutionRights(sessionFactory, store.now, executionId, 'call');
  const media = new RequestMedia(store.blobs, sessionId, []);
  const stopListening = onAbort(signals, rights.stop);
  try {
    if (rights.signal.aborted) throw abortedFirst();
    const place = { agent: agent.name };
    const lease = await rights.establish(place, authority?.credential);
    const terms = { lease, instructions: agent.instructions, rootSessionId };
    const sessions = await sessionFactory.create(rights.operation(), place, terms);
    const scopeFor = (writer: SessionWriter): CallScope =>
      scopeOf(setup, { writer, agent, capability, sessions, rights, media });
    return await rights.during(() => work(scopeFor, rights.signal));
  } finally {
    stopListening();
    await media.dispose();
    await rights.release();
  }
}
