import type { Runtime, WaitingRequest } from '@tollgate/runtime';
import type { Json } from '@tollgate/types';

/** The call that a request is about, and the session to resume for it. */
interface Subject extends Pick<WaitingRequest, 'tool' | 'args'> {
  readonly sessionId: string;
  readonly repeats?: number;
}

/** A request's id begins with its session's. */
export const sessionAsking = (requestId: string): string => requestId.replace(/\.[^.]*$/, '');

/** For an answered request that no list had: a call with all its approvals, or a settled failure. */
export async function unlistedSubject(runtime: Runtime, id: string): Promise<Subject> {
  const asking = sessionAsking(id);
  const { kind, rootId } = await runtime.session(asking);
  const sessionId = kind === 'subagent' ? rootId : asking;
  for (const event of await runtime.events(asking)) {
    if (event.type !== 'request_opened' || event.requestId !== id) continue;
    if (event.request.kind === 'approval') return { ...event.request.proposal.facts, sessionId };
  }
  const receipt = (await runtime.receipts(asking)).find(({ governance }) =>
    governance.answers?.some(({ requestId }) => requestId === id),
  );
  const args: Json = receipt?.invocations.at(-1)?.args ?? {};
  return { sessionId, tool: receipt?.tool ?? id, args };
}
