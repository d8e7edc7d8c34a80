import type { HandlerContext } from '@tollgate/toolset';
import { TollgateError } from '@tollgate/types';

const ABSENT = {
  workspace: 'This agent has no workspace, so it cannot use files.',
  process: 'This agent has no workspace, so it cannot run commands.',
  network: 'This agent has no network service, so it cannot fetch.',
  interaction: 'This agent cannot ask questions.',
} as const;

/** One of a call's services, or a failure that the model can pass on. */
export function serviceOf<Name extends keyof typeof ABSENT>(
  call: HandlerContext,
  name: Name,
): NonNullable<HandlerContext[Name]> {
  const service = call[name];
  if (service) return service;
  throw new TollgateError(`${name}_not_configured`, `${ABSENT[name]} Tell the user.`);
}
