import { context, SpanKind, SpanStatusCode, trace } from '@opentelemetry/api';
import type { Context, Span, TracerProvider } from '@opentelemetry/api';
import type { TraceSession, TraceSpan } from '@tollgate/ports';
import { attributesOf, isError, nameOf } from './conventions.ts';

/** Where spans go, and what they say of the model. */
export interface OtelTraceOptions {
  /** Defaults to the global one. */
  readonly tracerProvider?: TracerProvider;
  /** The value of `gen_ai.provider.name`, such as `anthropic`. */
  readonly providerName?: string;
}

type TracedRun = NonNullable<TraceSpan['run']>;

/** Reports runs, model calls and tool calls as OpenTelemetry spans. They hold no content. */
export function otelTrace({ tracerProvider, providerName }: OtelTraceOptions = {}): TraceSession {
  const tracer = (tracerProvider ?? trace.getTracerProvider()).getTracer('tollgate');
  /** A run is reported last, so its span is begun by the first that belongs under it. */
  const openRuns = new Map<string, Span>();

  function under(run: TracedRun | undefined): Context {
    return run ? trace.setSpan(context.active(), spanOf(run)) : context.active();
  }

  function spanOf(run: TracedRun): Span {
    const options = { kind: SpanKind.INTERNAL, startTime: new Date(run.startedAt) };
    const span =
      openRuns.get(run.id) ?? tracer.startSpan('invoke_agent', options, under(run.parent));
    openRuns.set(run.id, span);
    return span;
  }

  function start(reported: TraceSpan): Span {
    const { kind, run, startedAt } = reported;
    if (kind === 'run' && run) {
      const span = spanOf(run);
      openRuns.delete(run.id);
      return span.updateName(nameOf(reported));
    }
    const spanKind = kind === 'model' ? SpanKind.CLIENT : SpanKind.INTERNAL;
    const options = { kind: spanKind, startTime: new Date(startedAt) };
    return tracer.startSpan(nameOf(reported), options, under(run));
  }

  return {
    async append(_operation, spans) {
      for (const reported of spans) {
        const span = start(reported).setAttributes(attributesOf(reported, providerName));
        if (isError(reported)) span.setStatus({ code: SpanStatusCode.ERROR });
        span.end(new Date(reported.finishedAt));
      }
    },
  };
}
