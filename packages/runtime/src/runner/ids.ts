import { sha256 } from '@tollgate/toolset/internal';
import { InvocationId, RunId, SessionId, TurnId } from '@tollgate/types';
import type { Providers, Stamp } from '../journal/session-writer.ts';
import type { RunRequest } from './request.ts';

/** The request's ids, minted where it has none that is valid. */
export function idsOf(
  { newId }: Providers,
  request: RunRequest,
): { readonly sessionId: SessionId; readonly stamp: Stamp } {
  const invocationId = InvocationId.safeParse(request.invocationId).data;
  // A repeated invocation must find its session again, even if it names none.
  const newSessionId = (): string =>
    invocationId ? sha256(`session of ${invocationId}`).slice(0, 20) : newId();
  return {
    sessionId: SessionId.safeParse(request.sessionId).data ?? (newSessionId() as SessionId),
    stamp: {
      invocationId: invocationId ?? (newId() as InvocationId),
      runId: RunId.safeParse(request.runId).data ?? (newId() as RunId),
      turnId: TurnId.safeParse(request.turnId).data ?? (newId() as TurnId),
      branch: request.branch,
    },
  };
}
