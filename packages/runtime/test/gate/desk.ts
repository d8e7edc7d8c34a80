import { scriptedModel } from '@tollgate/testing';
import { onTestFinished } from 'vitest';
import { z } from 'zod';
import { createRuntime, defineTool, memoryJournal } from '../../src/index.ts';

export const SESSION = 'ticket';
export const DAY_MS = 24 * 60 * 60 * 1000;

export const tool = (name, effect, overrides = {}) =>
  defineTool({
    name,
    description: name,
    input: z.looseObject({}),
    effect,
    execute: () => 'ok',
    ...overrides,
  });

export const call = (name, args: object | string = {}) => ({ name, args });
export const refund = (amount, order = '7') => call('refund', { order, amount });
export const member = (id, ...roles) => ({ id, authenticated: true, roles });

/**
 * A refund desk whose scripted model makes each list of calls in a step, and then says "Done".
 * `open` starts another runtime on the same journal, as a later process would.
 */
export function desk(steps, options = {}) {
  const paid = [];
  const clock = { time: 1_000_000 };
  const model = scriptedModel([...steps.map((calls) => ({ calls })), 'Done']);
  const journal = options.journal ?? memoryJournal();

  function open(changes = {}) {
    const { refund: definition, tools = [], ...rest } = { ...options, ...changes };
    const refundTool = tool('refund', 'external', {
      input: z.object({ order: z.string(), amount: z.number().positive() }),
      footprint: ({ order }) => ({ writes: [`order:${order}`] }),
      execute: ({ amount }) => (paid.push(amount), `Paid ${amount}`),
      ...definition,
    });
    const opened = createRuntime({
      model,
      journal,
      now: () => clock.time,
      ...rest,
      tools: [refundTool, ...tools],
    });
    onTestFinished(() => opened.close());
    return opened;
  }

  const runtime = open();
  return {
    runtime,
    open,
    model,
    journal,
    paid,
    clock,
    run: (request = {}) => runtime.run({ sessionId: SESSION, text: 'Refund order 7', ...request }),
    resume: () => runtime.resume(SESSION),
    receipts: () => runtime.receipts(SESSION),
    /** The results that the model has been given, in order. */
    told: () =>
      model.requests
        .at(-1)
        .messages.filter(({ role }) => role === 'tool')
        .map(({ text }) => text),
  };
}

/** A desk whose first refund, of 250, is waiting for approval. */
export async function waitingDesk(options = {}, steps = [[refund(250)]]) {
  const rig = desk(steps, options);
  const [request] = (await rig.run()).waiting;
  return { ...rig, request, id: request.id };
}
