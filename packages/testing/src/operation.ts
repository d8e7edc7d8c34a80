import { randomUUID } from 'node:crypto';
import { OperationContext } from '@tollgate/ports';
import { ExecutionId, OperationId } from '@tollgate/types';

type Terms = Partial<ConstructorParameters<typeof OperationContext>[0]>;

/** An operation that has no deadline and is never cancelled, unless the terms say otherwise. */
export const operation = (terms?: Terms): OperationContext =>
  new OperationContext({
    executionId: ExecutionId.parse('execution'),
    operationId: OperationId.parse(randomUUID()),
    deadline: Infinity,
    signal: new AbortController().signal,
    ...terms,
  });
