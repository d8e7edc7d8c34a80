import type { EventOf, RuntimeEvent, SessionId, SessionOrigin } from '@tollgate/types';
import { AUTOMATION_IDS, tenantOf } from '@tollgate/types/internal';

/** In format 1 only a session's id and its turn's terms tell what it is. */
function originOf({ sessionId, terms }: EventOf<'turn_started'>): SessionOrigin {
  const parentId = terms.delegatedBy && terms.lineage?.parentSessionId;
  if (parentId) return { kind: 'subagent', rootId: parentId };
  if (sessionId.startsWith(AUTOMATION_IDS)) {
    const rootId = sessionId.replace(/^(automation):step:(.+):[^:]+$/, '$1:run:$2') as SessionId;
    return { kind: 'automation', rootId };
  }
  return { kind: 'agent', rootId: sessionId, tenant: tenantOf(sessionId) };
}

/** An event in today's shape. What is signed cannot be rewritten, so this is done on each reading. */
export function upgraded(event: RuntimeEvent): RuntimeEvent {
  if (event.v !== 1 || event.type !== 'turn_started') return event;
  return { ...event, origin: originOf(event) };
}
