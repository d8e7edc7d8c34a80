import type { SessionOrigin } from '@tollgate/types';
import type { Facilities } from '../agent/facilities.ts';
import type { RunRequest } from '../agent/request.ts';
import type { WaitingRequest } from '../inbox/waiting.ts';
import type { SessionStore } from '../journal/session-store.ts';

/** Checked options, with their defaults filled in. */
export interface Setup extends Facilities {
  readonly store: SessionStore;
  /** What the sessions that it begins record of themselves. */
  readonly origin: Partial<SessionOrigin>;
  readonly hasModel: boolean;
  readonly onWaiting: ((requests: readonly WaitingRequest[]) => unknown) | undefined;
  readonly preflight: ((request: RunRequest) => unknown) | undefined;
}
