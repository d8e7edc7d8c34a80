// LangGraph's `interrupt` as the approval prompt. A resumed node runs again from its start, and is
// given all its earlier answers in order, whichever of its calls asks. So an answer names its request.
import type { WaitingRequest } from '@tollgate/runtime';
import { sessionOfRequest } from '@tollgate/runtime/internal';
import type { JsonObject } from '@tollgate/types';
import { isJsonObject, OptionError, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import type { Proposed } from '../calls.ts';
import type { Prompts } from '../prompts.ts';

/** What a graph adds to a tool's config. */
export interface GraphConfig {
  readonly toolCall?: { readonly id?: string };
  /** The node's own, which all of its calls share. */
  readonly config?: object;
  readonly interrupt?: (request: WaitingRequest) => unknown;
}

const Answer = z.strictObject(
  {
    id: z.string(),
    approved: z.boolean(),
    args: z.custom<JsonObject>(isJsonObject, 'must be an object').optional(),
    reason: z.string().optional(),
  },
  "must be { id, approved }, with the request's id",
);

/** By node: the prompts of its calls, one after another. */
const asking = new WeakMap<object, Promise<void>>();

async function askUntilAnswered(
  prompts: Prompts,
  proposed: Proposed,
  { toolCall, interrupt }: GraphConfig,
): Promise<void> {
  if (!interrupt)
    throw new OptionError(
      'options_invalid',
      ['prompt'],
      'needs a LangGraph graph around the tool.',
    );
  for (;;) {
    const request = await prompts.ask(proposed, toolCall?.id ?? '');
    if (!request) return;
    // It throws when the node has no answer left, which ends this loop and pauses the graph.
    const answer = parseOption(Answer, interrupt(request), 'answer_invalid', ['resume']);
    if (sessionOfRequest(answer.id) === request.sessionId)
      await prompts.record(proposed.scope, answer);
  }
}

/** Resolves once no call of the node needs its prompt: one that acted before a pause would run again. */
export async function interruptFor(
  prompts: Prompts,
  proposed: Proposed,
  config: GraphConfig,
): Promise<void> {
  const node = config.config ?? config;
  const before = asking.get(node) ?? Promise.resolve();
  const own = before.then(() => askUntilAnswered(prompts, proposed, config));
  asking.set(node, own);
  await own;
  await asking.get(node);
}
