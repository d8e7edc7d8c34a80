import type { Journal, ModelRequest, ModelSession } from '@tollgate/ports';
import { createRuntime } from '@tollgate/runtime';
import type { Runtime } from '@tollgate/runtime';
import { instantModel, pay, payment } from './workload.ts';

/** Where a worker finds its journal and its task queue, which are both called `name`. */
export interface Placement {
  readonly url: string;
  readonly address: string;
  readonly name: string;
  readonly key: string;
}

/** A message that begins so is never answered. */
export const HANG = 'hang';

const textOf = ({ messages }: ModelRequest): string =>
  messages.find((message) => message.role === 'user')?.text ?? '';

/** An agent that makes as many payments as its message says, one in each step. */
export function payingRuntime(journal: Journal, onHang?: (text: string) => void): Runtime {
  const instant = instantModel((request) => {
    const paid = request.messages.filter(({ role }) => role === 'tool').length;
    return paid < Number(textOf(request)) ? [payment(String(paid), 20)] : 'Paid.';
  });
  const model: ModelSession = {
    ...instant,
    generate(operation, request, onDelta) {
      if (!textOf(request).startsWith(HANG)) return instant.generate(operation, request, onDelta);
      onHang?.(textOf(request));
      return new Promise(() => undefined);
    },
  };
  return createRuntime({ model, tools: [pay], policy: [{ decision: 'allow' }], journal });
}
