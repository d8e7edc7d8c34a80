import { defineTool } from '@tollgate/runtime';
import type { HandlerContext, Tool } from '@tollgate/runtime';
import { z } from 'zod';
import { checkBeginning, countEffects, noteLookup } from '../checker/attempts.ts';
import { actionOf } from '../checker/ledger.ts';
import { checkAlone } from '../checker/limits.ts';
import { REPEATABLE, TOOL_TIMEOUT_MS } from '../rules.ts';
import type { Owner } from '../time/scheduler.ts';
import { filedUnder, outputOf, serve } from './service.ts';
import type { World } from './world.ts';

const Order = z.strictObject({ item: z.string(), amount: z.number() });
type Order = z.infer<typeof Order>;

function running({ scheduler }: World): Owner {
  if (!scheduler.current) throw new Error('A tool ran outside any process.');
  return scheduler.current;
}

async function act(world: World, order: Order, context: HandlerContext): Promise<unknown> {
  const { ledger } = world;
  const { callId, generation, idempotencyKey: key } = context;
  const attempt = ledger.calls.get(callId)?.attempts[generation];
  if (!attempt) return ledger.fail('decided_first', `${callId} ran before its intent was stored.`);
  checkBeginning(ledger, attempt, order, key);
  const owner = running(world);
  if (ledger.attempts.some(({ handler }) => handler?.owner === owner && !handler.report))
    world.count('actions in parallel');
  attempt.handler = { owner, key };
  checkAlone(ledger, attempt);
  world.log?.(`${callId} begins attempt ${generation}: ${attempt.action}`);
  return serve(world, attempt, attempt.handler);
}

/** An honest `reconcile`: it says what the service has under the key, unless it cannot ask. */
async function lookUp(
  world: World,
  order: Order,
  { callId, idempotencyKey }: HandlerContext,
): Promise<{ readonly outcome: 'happened' | 'not_happened' | 'unknown' }> {
  const filed = filedUnder(world, actionOf('ship', order), idempotencyKey);
  const found = countEffects(filed) > 0 ? 'happened' : 'not_happened';
  const outcome = world.isFlaky() && world.random.chance(0.5) ? 'unknown' : found;
  if (outcome !== 'unknown') noteLookup(world.ledger, callId, filed);
  world.log?.(`${callId} is looked up: ${outcome}`);
  await world.scheduler.sleep(world.latencyMs(), running(world));
  return { outcome };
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
      reconcile: (order, context) => lookUp(currentWorld(), order, context),
    }),
    defineTool({ ...action, name: REPEATABLE, repeatable: true }),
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
