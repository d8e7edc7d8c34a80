// One runtime for many callers: who reaches what, and what they may do with it. It knows no protocol.
// For Tollgate's own packages. Nothing here is public: any release may change it.
export { automationsOf, ownRun, ownRuns } from './automations.ts';
export { actingAs, actorOf, approverOf, ownKey, READERS, requireRole, ROLES } from './caller.ts';
export type { Caller, Identity, Role } from './caller.ts';
export { answerInChat, sayInChat, shownInChat } from './chat.ts';
export type { ChatTurn } from './chat.ts';
export { Accepted, Execution, executionIdOf, isReadOut, ownExecution } from './execution.ts';
export { Executions } from './executions.ts';
export { followFrom, followTurn, restAfter } from './follow.ts';
export type { Followed } from './follow.ts';
export { ownSessions } from './listing.ts';
export { accountFor, eventFor } from './previews.ts';
export { ownSession, sessionIdOf, sessionNotFound, unnamedSession } from './reach.ts';
export { openRequests } from './requests.ts';
export { Overview, overviewOf } from './session.ts';
export { recordCorrection, typedKey } from './totals.ts';
