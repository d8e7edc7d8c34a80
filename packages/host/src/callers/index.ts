// One runtime for many callers: who reaches what, and what they may do with it. It knows no protocol.
// For Tollgate's own packages. Nothing here is public: any release may change it.
export { Audits } from './audits.ts';
export { automationsOf, ownRun, ownRuns } from './automations.ts';
export { actingAs, actorOf, approverOf, hasRole, ownKey, READERS, requireRole } from './caller.ts';
export type { Caller, Identity, Role } from './caller.ts';
export { answerInChat, sayInChat, shownInChat } from './chat.ts';
export type { ChatTurn } from './chat.ts';
export { eraseFor } from './erasure.ts';
export { Accepted, Execution, executionIdOf, isReadOut, ownExecution } from './execution.ts';
export { Executions } from './executions.ts';
export { followFrom, followTurn, restAfter } from './follow.ts';
export type { Followed } from './follow.ts';
export { ownCalls, ownSessions } from './listing.ts';
export { accountFor, eventFor } from './previews.ts';
export {
  ownSession,
  ownSessionOrRun,
  sessionIdOf,
  sessionNotFound,
  unnamedSession,
} from './reach.ts';
export { openRequests } from './requests.ts';
export { Overview, overviewOf } from './session.ts';
export { recordCorrection, typedKey } from './totals.ts';
