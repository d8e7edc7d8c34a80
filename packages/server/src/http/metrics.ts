import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Streams } from './streams.ts';

/** What one server counts. No label names a tenant, a caller or a session. */
export interface Metrics {
  readonly registry: Registry;
  readonly durations: Histogram<'method' | 'route' | 'status'>;
  readonly submissions: Counter;
  readonly answers: Counter<'kind'>;
}

/** The server's figures, beside Node's own. */
export function createMetrics(streams: Streams): Metrics {
  const registry = new Registry();
  const registers = [registry];
  collectDefaultMetrics({ register: registry });
  const durations = new Histogram({
    name: 'tollgate_http_request_duration_seconds',
    help: 'The time to the end of a response.',
    labelNames: ['method', 'route', 'status'],
    registers,
  });
  new Gauge({
    name: 'tollgate_open_streams',
    help: 'Responses that are streaming events.',
    registers,
    collect() {
      this.set(streams.size);
    },
  });

  return {
    registry,
    durations,
    submissions: new Counter({
      name: 'tollgate_submissions_total',
      help: 'Executions accepted, repeats included.',
      registers,
    }),
    answers: new Counter({
      name: 'tollgate_answers_total',
      help: 'Answers to requests.',
      labelNames: ['kind'],
      registers,
    }),
  };
}
