import { PortFailure } from '@tollgate/ports';
import type { ModelResponse } from '@tollgate/ports';
import { codeOf } from '@tollgate/types/internal';
import { dropSettledDoubts } from '../../call/recovery.ts';
import type { Execution } from '../execution.ts';
import { contextTokens } from './compaction-plan.ts';
import { compact } from './compaction.ts';
import { loadConversation } from './conversation.ts';
import { thinkThenExtract } from './extract.ts';
import { inquire, useOf } from './model-call.ts';
import { partsToRecord } from './response.ts';

async function nextResponse(execution: Execution): Promise<ModelResponse> {
  const { run, agent, sessions, renderer, instructions, tools } = execution;
  const sources = run.state.history.entries;
  const messages = await renderer.messagesOf(sources, sessions.model.acceptsAudio === true);
  const request = { instructions, messages, tools, outputSchema: run.turn.terms.outputSchema };
  const ask = agent.toolCalling === 'extract' ? thinkThenExtract : inquire;
  return ask(execution, { purpose: 'step', request, sources, onDelta: run.onDelta });
}

async function responseThatFits(execution: Execution): Promise<ModelResponse> {
  const { run, agent, overheadTokens } = execution;
  try {
    return await nextResponse(execution);
  } catch (error) {
    if (codeOf(error) !== 'context_overflow') throw error;
    // The provider has just shown that its window is smaller than what we sent.
    const windowTokens = Math.min(
      agent.limits.contextWindowTokens,
      contextTokens(run.state.history, overheadTokens),
    );
    if (!(await compact(execution, windowTokens))) throw error;
    return nextResponse(execution);
  }
}

/** Gets the model's next response and records it. */
export async function modelStep(execution: Execution): Promise<void> {
  const { run, renderer } = execution;
  const { state, writer } = run;
  await loadConversation(execution);
  await dropSettledDoubts(writer);
  for (const text of [...state.settlements])
    writer.record({ type: 'notice', about: 'settlement', text });

  const response = await responseThatFits(execution).catch((error: unknown) => {
    const isRefused = error instanceof PortFailure && error.kind === 'invalid';
    if (!isRefused || !renderer.leaveOutEarlier()) throw error;
    return responseThatFits(execution);
  });
  const { origin, finishReason } = response;
  const parts = await partsToRecord(execution.scope, response);
  writer.record({
    type: 'model_response',
    origin,
    parts,
    finishReason,
    tainted: state.tainted,
    ...useOf(execution, response),
  });
}
