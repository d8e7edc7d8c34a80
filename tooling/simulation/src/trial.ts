import { setImmediate as nextLoopTurn } from 'node:timers/promises';
import { inspect } from 'node:util';
import type { Journal } from '@tollgate/ports';
import type { DecisionReceipt, Tool } from '@tollgate/runtime';
import { messageOf } from '@tollgate/types/internal';
import { checkDerived, liveAndRebuilt } from './checker/derived.ts';
import { checkEnding } from './checker/ending.ts';
import { checkReceipts } from './checker/receipts.ts';
import { checkTotals } from './checker/stored-totals.ts';
import { takeOverClocks } from './time/clocks.ts';
import { Application } from './world/application.ts';
import { Callers } from './world/callers.ts';
import { Cluster } from './world/cluster.ts';
import type { Tampering } from './world/cluster.ts';
import { People } from './world/people.ts';
import { Troubles } from './world/troubles.ts';
import type { Forced } from './world/troubles.ts';
import { witnessed } from './world/witness.ts';
import type { World } from './world/world.ts';

const MAX_TASKS_IN_A_PHASE = 50_000;

interface Trial {
  readonly world: World;
  /** Empty. It is closed afterwards. */
  readonly store: Journal;
  readonly tools: readonly Tool[];
  readonly forced: Forced | undefined;
  readonly tamper: Tampering | undefined;
}

/** Lets time run until nothing is left to happen. By then the work must be done. */
async function runToRest(
  { scheduler, ledger }: World,
  work: () => Promise<unknown>,
): Promise<void> {
  if (ledger.violation) return;
  const progress = { isDone: false };
  scheduler.schedule(undefined, 0, () => void work().then(() => (progress.isDone = true)));
  for (let tasks = 0; await scheduler.step(); tasks++) {
    ledger.expect(tasks < MAX_TASKS_IN_A_PHASE, 'can_end', 'Something runs for ever.');
    if (ledger.violation as unknown) return;
  }
  ledger.expect(progress.isDone, 'can_end', 'A call to the runtime never returned.');
}

async function checkNothingDue({ ledger }: World, cluster: Cluster): Promise<void> {
  await cluster.sweep();
  const due = await cluster.use('worker', 'due', async (runtime) => ({
    inIndex: (await runtime.sessions({ status: 'due' })).map(({ sessionId }) => sessionId),
    forEngines: await runtime.countDue({ prefix: '', limit: 100 }),
  }));
  const isNone = due?.value.inIndex.length === 0 && due.value.forEngines === 0;
  ledger.expect(isNone, 'can_end', `Due for ever: ${JSON.stringify(due?.value)}`);
}

async function verifyAll({ ledger }: World, cluster: Cluster): Promise<void> {
  for (const { id, events, parent } of ledger.sessions.values()) {
    if (events.length === 0 && !parent) continue;
    const reply = await cluster.use('worker', `verify ${id}`, (runtime) => runtime.verify(id));
    ledger.expect(
      reply?.value.head?.sequence === events.length,
      'verifies',
      `${id} should verify with ${events.length} events: ${JSON.stringify(reply?.value)}`,
    );
  }
  try {
    cluster.model.assertDone();
  } catch (error) {
    ledger.fail('valid_request', messageOf(error));
  }
}

async function auditReceipts({ ledger }: World, cluster: Cluster): Promise<void> {
  const receipts: DecisionReceipt[] = [];
  const calls = [...ledger.attempts.map(({ call }) => call), ...ledger.directCalls];
  for (const id of new Set(calls.map(({ session }) => session.id))) {
    const reply = await cluster.use('worker', `receipts ${id}`, (runtime) => runtime.receipts(id));
    receipts.push(...(reply?.value ?? []));
  }
  checkReceipts(ledger, receipts);
}

/** The store itself is read once the world is at rest, since it may answer on real time. */
async function auditDerived(world: World, cluster: Cluster, { log }: Journal): Promise<void> {
  let lists: unknown[] | undefined;
  await runToRest(world, async () => {
    lists = (await cluster.use('worker', 'lists', liveAndRebuilt))?.value;
  });
  checkDerived(world.ledger, await log.leaves(0, (await log.head()).size), lists);
}

/**
 * Plays one world: first with its troubles, and then calmly to its end. The world's ledger holds
 * the verdict. Gives the number of boundaries at which a trouble could be forced.
 */
export async function runTrial({ world, store, tools, forced, tamper }: Trial): Promise<number> {
  const { ledger } = world;
  const troubles = new Troubles(world, forced);
  const cluster: Cluster = new Cluster(world, {
    journal: witnessed(world, store),
    tools,
    tamper,
    faultOf: (process, write) => troubles.atWrite({ application, callers, people }, process, write),
    beforeWrite: () => troubles.beforeWrite({ application, callers, people }),
  });
  const people = new People(world, cluster);
  const application = new Application(world, cluster, people);
  const callers = new Callers(world, cluster, people);

  const onUnhandled = (error: unknown): void => ledger.fail('coded_errors', inspect(error));
  process.on('unhandledRejection', onUnhandled);
  const restoreClocks = takeOverClocks(world.scheduler);
  try {
    world.log?.(JSON.stringify(world.scenario));
    await runToRest(world, () => Promise.all([application.work(), callers.work()]));
    world.isCalm = true;
    world.log?.('calm');
    await runToRest(world, () => application.finish());
    await runToRest(world, () => callers.finish());
    await runToRest(world, () => checkNothingDue(world, cluster));
    await runToRest(world, () => verifyAll(world, cluster));
    checkEnding(ledger);
    await checkTotals(ledger, store.totals, []);
    await runToRest(world, () => auditReceipts(world, cluster));
    await auditDerived(world, cluster, store);
  } catch (error) {
    onUnhandled(error);
  } finally {
    restoreClocks();
    await store.close();
    // Node reports an unhandled rejection only between turns of its loop.
    await nextLoopTurn();
    process.off('unhandledRejection', onUnhandled);
  }
  return troubles.boundaries;
}
