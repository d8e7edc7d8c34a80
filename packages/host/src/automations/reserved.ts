import type { RunRequest } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';

/**
 * Keeps the main agent out of the sessions of automations. It spells their prefix out, so that an
 * ordinary run does not pay for loading the package.
 */
export function refuseAutomationSessions({ sessionId }: RunRequest): void {
  if (!sessionId?.startsWith('automation:')) return;
  const message = 'That session belongs to an automation; use `tollgate automation`.';
  throw new TollgateError('session_reserved', message);
}
