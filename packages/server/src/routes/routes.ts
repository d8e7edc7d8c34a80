import type { Runtime } from '@tollgate/runtime';
import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Executions } from '../executions/executions.ts';
import type { Metrics } from '../http/metrics.ts';
import type { Streams } from '../http/streams.ts';
import type { ServerOptions } from '../options.ts';

/** What routes work with. */
export interface Services extends Pick<ServerOptions, 'automations'> {
  readonly runtime: Runtime;
  readonly executions: Executions;
  readonly streams: Streams;
  readonly metrics: Metrics;
}

type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** Adds the routes of one topic. Each gives `config.access`, and finds sessions through `tenancy.ts`. */
export type Routes = (app: App, services: Services) => void;
