import type { ModelSession, OperationContext } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import { codeOf, messageOf } from '@tollgate/types/internal';
import { closedCode, meaningOf } from '../ledger/failure-codes.ts';
import type { FailureCode } from '../ledger/failure-codes.ts';
import type { Ledger } from '../ledger/ledger.ts';

const failure = (code: FailureCode): TollgateError => new TollgateError(code, meaningOf(code));

/** A provider's own words and codes go no further than this, so no journal ever holds them. */
function withoutProviderText(error: unknown): TollgateError {
  const cause = codeOf(error) ?? '';
  // The loop answers this one by compacting the history.
  if (cause === 'context_overflow') return new TollgateError(cause, meaningOf(closedCode(cause)));
  return failure(closedCode(cause, 'automation_agent_provider_failed'));
}

/** A cancel must not wait for a slot that another run holds. */
function unlessAborted<Value>(operation: OperationContext, work: Promise<Value>): Promise<Value> {
  const { signal } = operation;
  return new Promise((resolve, reject) => {
    const onAbort = (): void => reject(failure('automation_run_cancelled'));
    signal.addEventListener('abort', onAbort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
  });
}

/** The model as one step has it: each call waits for a slot, and is counted before it is made. */
export function meteredModel(model: ModelSession, ledger: Ledger, step: string): ModelSession {
  const { setup, run } = ledger;
  const generate: ModelSession['generate'] = async (operation, request, onDelta) => {
    operation.remaining();
    if (ledger.halt) throw failure(ledger.halt);
    if (run.spent.modelCalls >= run.terms.definition.limits.maxModelCalls)
      throw failure('automation_model_call_limit_reached');
    await ledger.record({ kind: 'model_called', step });
    try {
      return await model.generate(operation, request, onDelta);
    } catch (error) {
      if (!operation.signal.aborted) setup.warn(`${run.id}, step ${step}: ${messageOf(error)}`);
      throw withoutProviderText(error);
    }
  };
  return {
    name: model.name,
    generate: (operation, request, onDelta) =>
      unlessAborted(operation, setup.modelSlots(generate, operation, request, onDelta)),
  };
}
