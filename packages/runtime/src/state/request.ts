import { countsFor, samePerson, sha256, unmetQuorums } from '@tollgate/toolset/internal';
import { SessionId, TollgateError } from '@tollgate/types';
import type { EventOf, Principal, RequestId } from '@tollgate/types';
import type { Answer, OpenedRequest } from '@tollgate/types/internal';
import { isOverruled, present } from './state.ts';
import type { Call, SessionState } from './state.ts';

/** A request's id begins with its session's, so that an answer needs no index to find its way. */
export const requestIdFor = (sessionId: SessionId, suffix: string): RequestId =>
  `${sessionId}.${sha256(suffix).slice(0, 12)}` as RequestId;

export function sessionOfRequest(requestId: string): SessionId | undefined {
  return SessionId.safeParse(requestId.slice(0, Math.max(requestId.lastIndexOf('.'), 0))).data;
}

/** What an answer's signature binds it to. For an approval this covers the whole proposal. */
export const requestHashOf = ({ request }: EventOf<'request_opened'>): string =>
  sha256(JSON.stringify(request));

/** A call's request, if a person can still answer it. */
export function answerable(call: Call, overruled: boolean): EventOf<'request_opened'> | undefined {
  const { request: opened, approval } = call;
  if (!opened || opened.request.kind === 'unknown_outcome') return opened;
  if (overruled) return undefined;
  const isApproved =
    opened.request.kind === 'approval' && approval && unmetQuorums(approval).length === 0;
  return isApproved ? undefined : opened;
}

const KIND_ANSWERED = {
  approve: 'approval',
  deny: 'approval',
  reply: 'question',
  settle: 'unknown_outcome',
} as const satisfies Record<Answer['kind'], OpenedRequest['kind']>;

const HOW_TO_ANSWER = {
  approval: 'approve or deny',
  question: 'answer',
  unknown_outcome: 'settle',
};

export const requestNotFound = (requestId: string): TollgateError =>
  new TollgateError(
    'request_not_found',
    `There is no request ${JSON.stringify(requestId)}. List the open ones.`,
  );

export const requestClosed = (requestId: RequestId): TollgateError =>
  new TollgateError(
    'request_conflict',
    `The request ${requestId} is closed: it has been answered, or has become void.`,
  );

/** Why an answer cannot be accepted, if it cannot. The sender and the fold apply this one rule. */
export function refusalOf(
  state: SessionState,
  {
    requestId,
    by,
    answer,
  }: { readonly requestId: RequestId; readonly by: Principal; readonly answer: Answer },
): TollgateError | undefined {
  const call = state.requests.get(requestId);
  if (!call) return requestNotFound(requestId);
  const opened = answerable(call, isOverruled(state));
  if (opened?.requestId !== requestId) return requestClosed(requestId);
  const { kind } = opened.request;
  if (kind !== KIND_ANSWERED[answer.kind]) {
    return new TollgateError(
      'request_kind_mismatch',
      `The request ${requestId} is one to ${HOW_TO_ANSWER[kind]}.`,
    );
  }
  if (kind !== 'approval') return undefined;

  const approval = present(call.approval, 'approval');
  if (approval.approvals.some((given) => samePerson(given.by, by))) {
    return new TollgateError(
      'request_conflict',
      `${by.id} has already answered. Another person must.`,
    );
  }
  const unmet = unmetQuorums(approval);
  if (answer.kind === 'deny' || unmet.some((quorum) => countsFor(quorum, by))) return undefined;
  const roles = unmet.map(({ role }) => JSON.stringify(role)).join(' or ');
  return new TollgateError(
    'approver_not_qualified',
    `This needs an approver who is authenticated with the role ${roles}.`,
  );
}
