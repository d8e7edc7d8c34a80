import { defineTool, PortFailure, toolFailure } from '@tollgate/runtime';
import type { HandlerContext, Tool } from '@tollgate/runtime';
import { z } from 'zod';
import { checkBeginning, noteEffect } from '../checker/actions.ts';
import type { CallFacts } from '../checker/ledger.ts';
import { TOOL_TIMEOUT_MS } from '../rules.ts';
import type { Owner } from '../time/scheduler.ts';
import type { World } from './world.ts';

const Order = z.strictObject({ item: z.string(), amount: z.number() });
type Order = z.infer<typeof Order>;

const MISHAPS = ['down', 'declined', 'lost_request', 'lost_reply', 'slow', 'slow_reply'] as const;

const broken = (commit: 'unknown' | 'not_committed'): PortFailure =>
  new PortFailure({ kind: 'unavailable', code: 'service_broke', message: 'It broke.', commit });

function running({ scheduler }: World): Owner {
  if (!scheduler.current) throw new Error('A tool ran outside any process.');
  return scheduler.current;
}

const outputOf = ({ scenario }: World): string =>
  'Done. '.repeat(scenario.hasSmallWindow ? 250 : 1);

/**
 * A service that really does things. It drops a request that arrives after its tool's timeout, or
 * from a process that has died: no runtime can tell what one that did not might still do.
 */
async function serve(world: World, owner: Owner, call: CallFacts): Promise<unknown> {
  const { scheduler, ledger, random } = world;
  const deadline = scheduler.now + TOOL_TIMEOUT_MS;
  const mishap = world.isFlaky() ? random.pick(MISHAPS) : undefined;
  if (mishap === 'slow' || mishap === 'slow_reply') world.count('timeouts');
  await scheduler.sleep(mishap === 'slow' ? 2 * TOOL_TIMEOUT_MS : world.latencyMs(), owner);
  if (mishap === 'down') throw broken('not_committed');
  if (mishap === 'lost_request' || scheduler.now >= deadline) throw broken('unknown');

  if (call.tool === 'charge' && call.effects > 0) {
    // Every attempt has the same key, as the checker has seen, and this service honours it.
    world.count('reruns after the action had happened');
  } else if (mishap === 'declined') {
    return toolFailure('Declined.');
  } else {
    world.log?.(`${call.id} (${call.tool}) happens`);
    world.count('actions');
    noteEffect(ledger, call);
  }
  await scheduler.sleep(mishap === 'slow_reply' ? 2 * TOOL_TIMEOUT_MS : world.latencyMs(), owner);
  if (mishap !== 'lost_reply') return outputOf(world);
  world.count('lost tool replies');
  throw broken('unknown');
}

async function act(world: World, order: Order, context: HandlerContext): Promise<unknown> {
  const { ledger, scheduler } = world;
  const call = checkBeginning(ledger, context, order, scheduler.now);
  if (!call) return undefined;
  const owner = running(world);
  const attempts = [...ledger.calls.values()].flatMap(({ begun }) => [...begun.values()]);
  if (attempts.some((other) => other.owner === owner && !other.isOver)) {
    world.count('actions in parallel');
  }
  const attempt = { owner, isOver: false };
  call.begun.set(context.generation, attempt);
  world.log?.(`${call.id} (${call.tool}) begins attempt ${context.generation}`);
  return serve(world, owner, call).finally(() => (attempt.isOver = true));
}

/** One tool of each kind. They are slow to define, so one set serves every trial's world in turn. */
export function simulatedTools(currentWorld: () => World): Tool[] {
  const common = { description: 'A simulated tool', input: Order, timeoutMs: TOOL_TIMEOUT_MS };
  const action = {
    ...common,
    effect: 'external',
    footprint: ({ item }: Order) => ({ writes: [item] }),
    execute: (order: Order, context: HandlerContext) => act(currentWorld(), order, context),
  } as const;
  return [
    defineTool({ ...action, name: 'pay' }),
    defineTool({ ...action, name: 'charge', recovery: 'rerun' }),
    defineTool({
      ...action,
      name: 'ship',
      async reconcile(_order, { callId }) {
        const world = currentWorld();
        const hasHappened = (world.ledger.calls.get(callId)?.effects ?? 0) > 0;
        await world.scheduler.sleep(world.latencyMs(), running(world));
        if (world.isFlaky()) return { outcome: 'unknown' };
        return { outcome: hasHappened ? 'happened' : 'not_happened' };
      },
    }),
    defineTool({
      ...common,
      name: 'look',
      effect: 'read',
      footprint: ({ item }) => ({ reads: [item] }),
      async execute() {
        const world = currentWorld();
        const delayMs = world.isFlaky() ? 2 * TOOL_TIMEOUT_MS : world.latencyMs();
        await world.scheduler.sleep(delayMs, running(world));
        return outputOf(world);
      },
    }),
    defineTool({
      ...common,
      name: 'ask',
      effect: 'interact',
      footprint: ({ item }) => ({ reads: [item] }),
      execute: ({ item }, { interaction }) => interaction?.ask(`Is ${item} right?`),
    }),
  ];
}
