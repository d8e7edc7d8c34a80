import type { RuntimeBinding, TraceSession } from '@tollgate/ports';
import { within } from '@tollgate/ports/internal';
import type { ExecutionId } from '@tollgate/types';
import type { z } from 'zod';
import type { GatewayClient } from '../client/client.ts';
import type { TraceMetadata } from '../wire/bodies.ts';
import { ROUTES } from '../wire/routes.ts';
import { countsOf } from './usage.ts';

const TASK_PREFIX = 'task.';
const MAX_DRAIN_MS = 2_000;

/** Only what is named here leaves the process: a binding's metadata may hold instructions. */
function metadataOf(binding: RuntimeBinding): z.input<typeof TraceMetadata> {
  const { workspaceId, model, definitionId, definitionVersion, metadata } = binding;
  const task = Object.entries(metadata)
    .filter(([key]) => key.startsWith(TASK_PREFIX))
    .map(([key, value]) => [key.slice(TASK_PREFIX.length), value] as const);
  return { workspaceId, model, definitionId, definitionVersion, task: Object.fromEntries(task) };
}

/** Sends spans, and knows which are on their way, since a revocation would turn those away. */
export class TraceSender {
  readonly #sending = new Map<Promise<unknown>, ExecutionId>();

  session(client: GatewayClient, executionId: ExecutionId, binding: RuntimeBinding): TraceSession {
    const metadata = metadataOf(binding);
    return {
      append: async (operation, given) => {
        const spans = given.map((span) => ({ ...span, usage: countsOf(span.usage) }));
        const sending = client
          .call(operation, ROUTES.appendSpans, { executionId, metadata, spans })
          .catch(() => undefined);
        this.#sending.set(sending, executionId);
        await sending;
        this.#sending.delete(sending);
      },
    };
  }

  /** Waits briefly for an execution's spans. */
  async drain(executionId: ExecutionId): Promise<void> {
    const own = [...this.#sending].filter(([, id]) => id === executionId);
    if (own.length === 0) return;
    const sent = Promise.all(own.map(([sending]) => sending));
    await within(sent, { timeoutMs: MAX_DRAIN_MS });
  }
}
