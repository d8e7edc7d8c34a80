import type { ModelInvocation, ModelRequest, ModelResponse } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { Delta, EventOf } from '@tollgate/types';
import { codeOf, Usage } from '@tollgate/types/internal';
import { z } from 'zod';
import { estimateTokens, tokensOf, tokensOfMessage } from '../../state/history.ts';
import type { HistoryEntry } from '../../state/history.ts';
import type { Execution } from '../execution.ts';
import { costOf } from '../prices.ts';

/** About what providers count for a large image, or for a page of a PDF. */
const TOKENS_PER_FILE = 1600;

function estimateInput({ instructions, messages, tools, outputSchema }: ModelRequest): number {
  return messages.reduce(
    (sum, message) =>
      sum + tokensOfMessage(message) + (message.media?.length ?? 0) * TOKENS_PER_FILE,
    estimateTokens(instructions + JSON.stringify([tools, outputSchema])),
  );
}

function estimateOutput({ parts }: ModelResponse): number {
  const texts = parts.map((part) =>
    part.type === 'tool_call' ? part.name + part.arguments : part.text,
  );
  return estimateTokens(texts.join(''));
}

/** No text takes no tokens, so a count of zero is one that the server left out. */
function usageOf(request: ModelRequest, response: ModelResponse): Usage {
  const { usage } = response;
  // A model of the application's own may give anything, which the journal then refuses.
  if (!z.validate(Usage, usage)) return usage;
  const inputTokens = usage.inputTokens || estimateInput(request);
  const outputTokens = usage.outputTokens || estimateOutput(response);
  if (inputTokens === usage.inputTokens && outputTokens === usage.outputTokens) return usage;
  return { ...usage, inputTokens, outputTokens, estimated: true };
}

/** A model call, with what it was made from. */
export interface Inquiry {
  readonly purpose: ModelInvocation['purpose'];
  readonly request: ModelRequest;
  readonly sources: readonly HistoryEntry[];
  readonly onDelta?: (delta: Delta) => void;
}

/** Every model call goes through here, so that each is audited and traced. */
export async function inquire(
  execution: Execution,
  { purpose, request, sources, onDelta }: Inquiry,
): Promise<ModelResponse> {
  const { run, sessions, instructionsDigest, overheadTokens } = execution;
  const { model } = sessions;
  // An audit belongs to a conversation, and a snapshot costs as much as the history is long.
  const audit = run.turn.terms.conversationId === undefined ? undefined : sessions.contextAudit;
  // An outcome must be on disk before a model acts on it.
  await run.writer.flush();

  const operation = run.operation();
  const snapshotId = operation.operationId;
  await audit?.snapshot(run.operation(), {
    snapshotId,
    instructionsDigest,
    eventIds: sources.map(({ eventId }) => eventId),
    tools: request.tools.map(({ name }) => name),
    estimatedTokens: tokensOf(sources) + overheadTokens,
  });

  const startedAt = run.writer.now();
  const report = async (
    how: Pick<ModelInvocation, 'model' | 'usage' | 'failureCode'>,
  ): Promise<void> => {
    execution.scope.trace({
      kind: 'model',
      name: how.model,
      startedAt,
      status: how.failureCode ?? 'completed',
      usage: how.usage,
    });
    await audit?.modelInvocation(run.operation(), { snapshotId, purpose, ...how });
  };
  let response: ModelResponse;
  try {
    operation.remaining();
    response = await model.generate(operation, request, onDelta ?? (() => undefined));
  } catch (error) {
    // The model's failure is the one to report, even if the audit fails too.
    await report({ model: model.name, failureCode: codeOf(error) ?? 'failed' }).catch(
      () => undefined,
    );
    throw error;
  }
  const usage = usageOf(request, response);
  await report({ model: response.model, usage });
  return { ...response, usage };
}

/** What a response used. A cost limit that could not be kept stops the run, and is not ignored. */
export function useOf(
  { prices, budget }: Execution,
  { model, usage }: ModelResponse,
): Pick<EventOf<'model_used'>, 'model' | 'usage' | 'cost' | 'missingPrices'> {
  const used = { model, usage: { ...usage } };
  if (prices.size === 0 && budget.maxCost === undefined) return used;
  const priced = costOf(prices, model, usage);
  if ('missingPrices' in priced && budget.maxCost !== undefined) {
    const missing = priced.missingPrices.map((name) => `"${name}"`).join(' and ');
    throw new TollgateError(
      'price_missing',
      `Add ${missing} to prices, so that maxCost can be counted.`,
    );
  }
  return { ...used, ...priced };
}

export function responseText({ parts }: ModelResponse): string {
  return parts.map((part) => (part.type === 'text' ? part.text.toWellFormed() : '')).join('');
}
