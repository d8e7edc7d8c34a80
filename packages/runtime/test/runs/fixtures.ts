import { createRuntime, defineTool, memoryJournal } from '@tollgate/runtime';
import { scriptedModel } from '@tollgate/testing';
import { z } from 'zod';

export const call = (name, args = {}) => ({ calls: [{ name, args }] });
export const calls = (...made) => ({ calls: made.flatMap((one) => one.calls) });
export const pay = (amount, order = '7') => call('refund', { order, amount });

export function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

export const never = () => new Promise(() => {});

/** A refund tool that notes each payment in a ledger before it does whatever else it is told. */
export function refundTool(ledger, { after, ...definition } = {}) {
  return defineTool({
    name: 'refund',
    description: 'Refund an order',
    input: z.object({ order: z.string(), amount: z.number() }),
    effect: 'external',
    footprint: ({ order }) => ({ writes: [`order:${order}`] }),
    async execute({ amount }, context) {
      ledger.push(amount);
      await after?.(context);
      return `paid ${amount}`;
    },
    ...definition,
  });
}

export const readTool = (execute = () => 'order 7: $250') =>
  defineTool({ name: 'lookup', description: 'Read', input: z.object({}), effect: 'read', execute });

const POLICY = [
  { tool: 'refund', decision: 'allow' },
  { tool: 'refund', when: 'args.amount > 100', decision: 'ask' },
];

/** The refund agent on a scripted model. Above 100 a person must approve. */
export function refundAgent(script, { tool, ledger = [], ...options } = {}) {
  const model = scriptedModel(script);
  const journal = options.journal ?? memoryJournal();
  const tools = [refundTool(ledger, tool), readTool()];
  const runtime = createRuntime({ model, journal, tools, policy: POLICY, ...options });
  return { runtime, model, journal, ledger };
}

/** A journal that fails from the first commit with a matching event on, as if its process had died. */
export function dyingAt(journal, matches, { stored = false } = {}) {
  let isDead = false;
  const die = () => {
    isDead = true;
    throw new Error('crashed');
  };
  return {
    ...journal,
    send: async (...args) => (isDead ? die() : journal.send(...args)),
    async claim(...args) {
      if (isDead) die();
      const claim = await journal.claim(...args);
      return {
        ...claim,
        async append(commit) {
          if (isDead) die();
          if (!commit.records.some(({ body }) => matches(JSON.parse(body))))
            return claim.append(commit);
          if (stored) await claim.append(commit);
          return die();
        },
      };
    },
  };
}

export const ofType = (type) => (event) => event.type === type;
export const typesOf = (events) => events.map(({ type }) => type);

/** A model request's history as short lines. */
export const linesOf = ({ messages }) =>
  messages.map((message) => {
    if (message.role !== 'assistant') return `${message.role}: ${message.text}`;
    const parts = message.parts.map((part) => part.text ?? `${part.name}${part.arguments}`);
    return `assistant: ${parts.join(' ')}`;
  });

export const lastLines = (model) => linesOf(model.requests.at(-1));

export function fixedProviders() {
  let ids = 0;
  const clock = { time: 1_000_000 };
  return { clock, providers: { now: () => clock.time, newId: () => `id-${++ids}` } };
}

export async function dueIn(runtime) {
  const due = [];
  for await (const sessionId of runtime.due()) due.push(sessionId);
  return due;
}

/** Does what an engine would, until nothing is due. */
export async function sweep(runtime) {
  for (let pass = 0; pass < 10; pass++) {
    const due = await dueIn(runtime);
    if (due.length === 0) return;
    for (const sessionId of due) await runtime.advance(sessionId);
  }
  throw new Error('A session stays due.');
}
