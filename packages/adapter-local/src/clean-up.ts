import { OperationContext } from '@tollgate/ports';

/** For putting things right after a command, which neither its cancel nor its deadline may stop. */
export function cleanUpOf({ operationId, executionId }: OperationContext): OperationContext {
  const { signal } = new AbortController();
  return new OperationContext({ operationId, executionId, deadline: Infinity, signal });
}
