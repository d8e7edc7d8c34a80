import type { RuntimeEvent } from '@tollgate/types';
import type { OpenRequest } from '../api/shapes.ts';

/**
 * The requests that someone has approved and whose calls have not started. Those that the server no
 * longer lists have all their approvals, and can still be denied.
 */
export function approvedIn(events: readonly RuntimeEvent[]): OpenRequest[] {
  const byCall = new Map<string, OpenRequest>();
  for (const event of events) {
    if (event.type === 'request_opened' && event.request.kind === 'approval') {
      const { requestId: id, sessionId, callId, time: openedAt } = event;
      const { proposal, editedBy } = event.request;
      const { agent, tool, args, repeats = 0 } = proposal.facts;
      const approvers = editedBy ? [editedBy.by] : [];
      const request = { id, sessionId, callId, openedAt, agent, tool, args, repeats, approvers };
      byCall.set(callId, { ...request, kind: 'approval', preview: proposal.preview, needs: [] });
    } else if (event.type === 'request_answered' || event.type === 'request_voided') {
      const request = [...byCall.values()].find(({ id }) => id === event.requestId);
      if (!request) continue;
      const { callId, approvers = [] } = request;
      const stands =
        'answer' in event && event.answer.kind === 'approve' && event.answer.args === undefined;
      if (stands) byCall.set(callId, { ...request, approvers: [...approvers, event.by] });
      else byCall.delete(callId);
    } else if (/^call_(started|rejected|finished)$/.test(event.type) && 'callId' in event) {
      byCall.delete(event.callId);
    }
  }
  return [...byCall.values()].filter(({ approvers }) => approvers?.length);
}
