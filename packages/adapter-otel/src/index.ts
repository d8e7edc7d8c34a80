export { otelTrace } from './otel-trace.ts';
export type { OtelTraceOptions } from './otel-trace.ts';
