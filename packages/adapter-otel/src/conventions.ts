import { SpanKind } from '@opentelemetry/api';
import type { Attributes } from '@opentelemetry/api';
import type { TraceSpan } from '@tollgate/ports';

type Kind = TraceSpan['kind'];

/** The conventions have these three. Asking, waiting and submitting are Tollgate's own. */
const OPERATIONS: Partial<Record<Kind, string>> = {
  run: 'invoke_agent',
  model: 'chat',
  tool: 'execute_tool',
};

const NAME_KEYS: Record<Kind, string> = {
  submit: 'gen_ai.agent.name',
  run: 'gen_ai.agent.name',
  model: 'gen_ai.request.model',
  tool: 'gen_ai.tool.name',
  ask: 'gen_ai.tool.name',
  wait: 'gen_ai.tool.name',
};

/** Waiting for a person is not an error, whatever they say. */
const SOUND_STATUSES = ['running', 'completed', 'waiting', 'success', 'suspended'];

export const isError = ({ kind, status }: TraceSpan): boolean =>
  kind in OPERATIONS && !SOUND_STATUSES.includes(status);

export const nameOf = ({ kind, name }: TraceSpan): string => `${OPERATIONS[kind] ?? kind} ${name}`;

export const kindOf = ({ kind }: TraceSpan): SpanKind =>
  kind === 'model' ? SpanKind.CLIENT : SpanKind.INTERNAL;

function modelAttributes({ kind, name, finishReason, usage }: TraceSpan): Attributes {
  if (kind !== 'model') return {};
  return {
    'gen_ai.request.stream': true,
    'gen_ai.response.model': finishReason && name,
    'gen_ai.response.finish_reasons': finishReason && [finishReason],
    'gen_ai.usage.input_tokens': usage?.inputTokens,
    'gen_ai.usage.output_tokens': usage?.outputTokens,
    'gen_ai.usage.cache_read.input_tokens': usage?.cacheReadTokens,
    // The conventions' own text has the first name, and their JavaScript package the second.
    'gen_ai.usage.cache_write.input_tokens': usage?.cacheWriteTokens,
    'gen_ai.usage.cache_creation.input_tokens': usage?.cacheWriteTokens,
    'tollgate.usage.estimated': usage?.estimated,
  };
}

function callAttributes({ kind, callId, gate, request }: TraceSpan): Attributes {
  return {
    'gen_ai.tool.call.id': callId,
    'gen_ai.tool.type': kind === 'tool' ? 'function' : undefined,
    'tollgate.decision': gate?.decision,
    'tollgate.rules': gate?.rules.slice(),
    'tollgate.approvers': gate?.approvers?.slice(),
    'tollgate.denied_by': gate?.deniedBy,
    'tollgate.request.id': request?.id,
    'tollgate.request.kind': request?.kind,
    'tollgate.request.answered_by': request?.answeredBy?.slice(),
  };
}

/** A span's attributes under the GenAI conventions. The API leaves out those that are undefined. */
export function attributesOf(span: TraceSpan, providerName: string | undefined): Attributes {
  const { kind, name, status, run, sessionId, provider, cost } = span;
  // The conventions require a model's provider.
  const named = providerName ?? provider ?? (kind === 'model' ? 'unknown' : undefined);
  return {
    'gen_ai.operation.name': OPERATIONS[kind],
    'gen_ai.agent.name': run?.agent,
    [NAME_KEYS[kind]]: name,
    'gen_ai.provider.name': kind === 'model' || kind === 'run' ? named : undefined,
    'gen_ai.conversation.id': sessionId,
    ...modelAttributes(span),
    ...callAttributes(span),
    'error.type': isError(span) ? status : undefined,
    [kind === 'run' ? 'tollgate.turn.cost' : 'tollgate.cost']: cost,
    'tollgate.run.id': run?.id,
    'tollgate.status': status,
  };
}
