import { isSpanContextValid } from '@opentelemetry/api';
import type { SpanContext } from '@opentelemetry/api';

// The application's propagator is not used: it may be another format, or carry baggage into a journal.

const TRACEPARENT = /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})$/;

/** A span's place in W3C's form. With no SDK started, it has none. */
export function traceparentOf(place: SpanContext): string | undefined {
  if (!isSpanContextValid(place)) return undefined;
  const { traceId, spanId, traceFlags } = place;
  return `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`;
}

export function placeAt(traceparent = ''): SpanContext | undefined {
  const [, traceId, spanId, flags] = TRACEPARENT.exec(traceparent) ?? [];
  if (!traceId || !spanId || !flags) return undefined;
  return { traceId, spanId, traceFlags: Number.parseInt(flags, 16), isRemote: true };
}
