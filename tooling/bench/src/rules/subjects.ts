import { randomUUID } from 'node:crypto';
import { createRuntime, defineTool } from '@tollgate/runtime';
import type { CallRequest, Runtime } from '@tollgate/runtime';
import { z } from 'zod';
import { pay } from '../workload.ts';
import type { Store } from './stores.ts';

/** A day's window, and the hour for which a charge is kept after it. */
const KEPT_MS = 25 * 3_600_000;
const ALLOW = { decision: 'allow' } as const;

/** One kind of call. */
export interface Subject {
  /** Comes before each round, and is not timed. */
  prepare?(): Promise<void>;
  call(): Promise<void>;
}

async function act(runtime: Runtime, request: CallRequest): Promise<void> {
  const { status, message } = await runtime.call(request);
  if (status !== 'success') throw new Error(`A call did not act: ${message ?? status}`);
}

const payment = (): CallRequest => ({ tool: 'pay', args: { invoice: randomUUID(), amount: 20 } });

export function plainCalls({ journal }: Store): Subject {
  const runtime = createRuntime({ journal, tools: [pay], policy: [ALLOW] });
  return { call: () => act(runtime, payment()) };
}

/**
 * Calls under a rolling limit, on a clock that keeps so many charges stored. With each call, one
 * charge leaves the window and another is due to be pruned.
 */
export async function limitedCalls(
  store: Store,
  stored: number,
  isSpread: boolean,
): Promise<Subject> {
  const stepMs = KEPT_MS / stored;
  let now = Date.now();
  const per = isSpread ? 'args.invoice' : 'tool';
  const limit = { sum: 'args.amount', per, within: '24h', max: 1e9 };
  const runtime = createRuntime({
    journal: store.journal,
    tools: [pay],
    policy: [ALLOW, { name: 'daily payments', tool: 'pay', limit, decision: 'deny' }],
    now: () => now,
  });
  function call(): Promise<void> {
    now += stepMs;
    return act(runtime, payment());
  }
  await call();
  await store.seed(stored, stepMs, isSpread);
  return { call };
}

const getOrder = defineTool({
  name: 'get_order',
  description: 'Look an order up',
  input: z.object({ id: z.number() }),
  effect: 'read',
  execute: ({ id }) => ({ id, status: 'delivered' }),
});

/** Calls whose rule asks `last` for the oldest of so many earlier calls, and for one never made. */
export function recallingCalls({ journal }: Store, earlier: number, isRenewed: boolean): Subject {
  const when = "last('get_order', {'id': 0}) == null || last('get_order', {'id': -1}) != null";
  const policy = [ALLOW, { tool: 'pay', when, decision: 'deny' } as const];
  const runtime = createRuntime({ journal, tools: [pay, getOrder], policy });
  let sessionId: string | undefined;
  return {
    async prepare() {
      if (sessionId && !isRenewed) return;
      sessionId = randomUUID();
      for (let id = 0; id < earlier; id++) {
        await act(runtime, { tool: 'get_order', args: { id }, sessionId });
      }
    },
    call: () => act(runtime, { ...payment(), sessionId }),
  };
}
