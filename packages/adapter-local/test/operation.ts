import { OperationContext } from '@tollgate/ports';

export const operation = new OperationContext({
  operationId: 'operation',
  executionId: 'execution',
  deadline: Infinity,
  signal: new AbortController().signal,
});
