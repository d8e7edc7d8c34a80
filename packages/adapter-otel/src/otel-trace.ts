import { context, isSpanContextValid, SpanStatusCode, trace } from '@opentelemetry/api';
import type { Context, Span, SpanContext, TracerProvider } from '@opentelemetry/api';
import type { TraceSession, TraceSpan } from '@tollgate/ports';
import { attributesOf, isError, kindOf, nameOf } from './conventions.ts';
import { placeAt, traceparentOf } from './traceparent.ts';

/** Where spans go, and what they say of the model. */
export interface OtelTraceOptions {
  /** Defaults to the global one. */
  readonly tracerProvider?: TracerProvider;
  /** The value of `gen_ai.provider.name`, in place of the one that each model gives. */
  readonly providerName?: string;
}

/** Reports runs, model calls, tool calls and waits as OpenTelemetry spans. They hold no content. */
export function otelTrace({ tracerProvider, providerName }: OtelTraceOptions = {}): TraceSession {
  const tracer = (tracerProvider ?? trace.getTracerProvider()).getTracer('tollgate');
  /** The spans that have begun, by their run if they are one. */
  const begun = new WeakMap<object, Span>();
  const keyOf = (span: TraceSpan): object => (span.kind === 'run' && span.run) || span;

  /** A session factory's trace is not told that a run begins, so the first span under it begins it. */
  function spanOf(run: NonNullable<TraceSpan['run']>): Span {
    const { agent: name, sessionId, startedAt } = run;
    const times = { startedAt, finishedAt: startedAt };
    const span =
      begun.get(run) ?? start({ kind: 'run', name, run, sessionId, ...times, status: 'running' });
    begun.set(run, span);
    return span;
  }

  /** Its run, or else the application's active span, or else where its turn or its call began. */
  function parentOf({ kind, run }: TraceSpan, origin: SpanContext | undefined): Context {
    const active = context.active();
    const above = kind === 'run' ? run?.parent : run;
    const enclosing = above && spanOf(above);
    // A wait began long before the run that reports it.
    if (origin && kind === 'wait') return trace.setSpanContext(active, origin);
    if (enclosing) return trace.setSpan(active, enclosing);
    const current = trace.getSpanContext(active);
    // What is active under an engine is whichever request happened to wake it.
    const joins = current && isSpanContextValid(current) && !run?.isUnattended;
    return origin && !joins ? trace.setSpanContext(active, origin) : active;
  }

  function start(reported: TraceSpan): Span {
    const origin = placeAt(reported.kind === 'run' ? reported.run?.origin : reported.origin);
    const options = {
      kind: kindOf(reported),
      startTime: new Date(reported.startedAt),
      // A sampler sees only those that a span starts with.
      attributes: attributesOf(reported, providerName),
      links: origin ? [{ context: origin }] : [],
    };
    return tracer.startSpan(nameOf(reported), options, parentOf(reported, origin));
  }

  return {
    begin(reported) {
      const span = start(reported);
      begun.set(keyOf(reported), span);
      return traceparentOf(span.spanContext());
    },

    async append(_operation, spans) {
      for (const reported of spans) {
        const open = begun.get(keyOf(reported));
        const span = open?.setAttributes(attributesOf(reported, providerName)) ?? start(reported);
        if (isError(reported)) span.setStatus({ code: SpanStatusCode.ERROR });
        span.end(new Date(reported.finishedAt));
      }
    },
  };
}
