import type { Attributes } from '@opentelemetry/api';
import type { TraceSpan } from '@tollgate/ports';

const OPERATIONS = { run: 'invoke_agent', model: 'chat', tool: 'execute_tool' } as const;
const NAME_KEYS = {
  run: 'gen_ai.agent.name',
  model: 'gen_ai.request.model',
  tool: 'gen_ai.tool.name',
} as const;

/** Waiting for a person is not an error. */
const SOUND_STATUSES = ['completed', 'waiting', 'success', 'suspended'];

export const isError = ({ status }: TraceSpan): boolean => !SOUND_STATUSES.includes(status);

export const nameOf = ({ kind, name }: TraceSpan): string => `${OPERATIONS[kind]} ${name}`;

/** A span's attributes under the GenAI conventions. The API leaves out those that are undefined. */
export function attributesOf(span: TraceSpan, providerName: string | undefined): Attributes {
  const { kind, name, status, run, callId, usage } = span;
  return {
    'gen_ai.operation.name': OPERATIONS[kind],
    [NAME_KEYS[kind]]: name,
    'gen_ai.provider.name': kind === 'tool' ? undefined : providerName,
    'gen_ai.conversation.id': run?.sessionId,
    'gen_ai.tool.call.id': callId,
    'gen_ai.usage.input_tokens': usage?.inputTokens,
    'gen_ai.usage.output_tokens': usage?.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cacheReadTokens,
    'gen_ai.usage.cache_creation.input_tokens': usage?.cacheWriteTokens,
    'error.type': isError(span) ? status : undefined,
    'tollgate.run.id': run?.id,
    'tollgate.status': status,
    'tollgate.usage.estimated': usage?.estimated,
  };
}
