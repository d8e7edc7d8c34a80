import '@tollgate/types/internal/bundled-require';
import type { Runtime } from '@tollgate/runtime';
import { isInForce } from '@tollgate/runtime/internal';
import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Streams } from './streams.ts';

/** What one server counts, beside Node's own figures. No label names a tenant, a caller or a session. */
export class Metrics {
  readonly registry = new Registry();
  readonly durations = new Histogram({
    name: 'tollgate_http_request_duration_seconds',
    help: 'The time to the end of a response.',
    labelNames: ['method', 'route', 'status'],
    registers: [this.registry],
  });
  readonly submissions = new Counter({
    name: 'tollgate_submissions_total',
    help: 'Executions accepted, repeats included.',
    registers: [this.registry],
  });
  readonly answers = new Counter({
    name: 'tollgate_answers_total',
    help: 'Answers to requests.',
    labelNames: ['kind'],
    registers: [this.registry],
  });

  constructor(streams: Streams, runtime: Runtime) {
    collectDefaultMetrics({ register: this.registry });
    const open: Gauge = new Gauge({
      name: 'tollgate_open_streams',
      help: 'Responses that are streaming events.',
      registers: [this.registry],
      collect: () => open.set(streams.size),
    });
    const onHold: Gauge = new Gauge({
      name: 'tollgate_on_hold',
      help: '1 while the store is on hold. It has no value while the store cannot be read.',
      registers: [this.registry],
      // The other figures are needed most when the store fails.
      collect: () =>
        runtime.latestHold().then(
          (hold) => onHold.set(isInForce(hold) ? 1 : 0),
          () => onHold.remove(),
        ),
    });
  }
}
