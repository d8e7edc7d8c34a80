import type { FastifyInstance } from 'fastify';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Streams } from './streams.ts';

/** What one server counts. No label names a tenant, a caller or a session. */
export interface Metrics {
  readonly registry: Registry;
  readonly submissions: Counter;
  readonly answers: Counter<'kind'>;
}

/** Counts and logs each response, beside Node's own figures. */
export function observe(app: FastifyInstance, streams: Streams): Metrics {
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

  app.addHook('onResponse', async ({ method, routeOptions, log }, reply) => {
    const labels = { method, route: routeOptions.url ?? 'unknown', status: reply.statusCode };
    durations.observe(labels, reply.elapsedTime / 1000);
    log.info({ ...labels, durationMs: Math.round(reply.elapsedTime) }, 'A request was answered.');
  });

  return {
    registry,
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
