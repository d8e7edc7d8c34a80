import type { Audits, Caller, Executions } from '@tollgate/host/internal/callers';
import type { ProxyEndpoint } from '@tollgate/host/internal/proxy';
import type { Runtime } from '@tollgate/runtime';
import type { Redactor } from '@tollgate/types';
import type { z } from 'zod';
import type { Access } from '../access/access.ts';
import type { Customers } from '../chat/customers.ts';
import type { Polls } from '../chat/polls.ts';
import type { Backups } from '../options.ts';
import type { Abridge, Exchange } from './exchange.ts';
import type { Metrics } from './metrics.ts';
import type { Streams } from './streams.ts';

/** What routes work with. */
export interface Services {
  readonly runtime: Runtime;
  readonly executions: Executions;
  readonly audits: Audits;
  readonly backups: Backups | undefined;
  /** The MCP server, which is loaded when it is first asked for. */
  readonly proxy: () => Promise<ProxyEndpoint>;
  readonly streams: Streams;
  readonly metrics: Metrics;
  readonly redactor: Redactor;
  /** What a link to a route starts with. */
  readonly basePath: string;
  readonly customers: Customers;
  readonly polls: Polls;
}

/** A response that the handler writes itself, as the OpenAPI document describes it. */
export interface Described {
  readonly description: string;
  readonly content?: Readonly<Record<string, { readonly schema: z.ZodType }>>;
}

type Verb = 'get' | 'post' | 'put' | 'delete';

type Shapes = Readonly<Record<number, z.ZodType | Described>>;

type Sendable<Value> = Value extends Record<string, never> ? unknown : Value;
type ResultOf<Shape> = Shape extends z.ZodType ? Sendable<z.input<Shape>> : Response;

/** The names of a path's `:name` segments. */
export type ParamOf<Path> = Path extends `${infer First}/${infer Rest}`
  ? ParamOf<First> | ParamOf<Rest>
  : Path extends `:${infer Name}`
    ? Name
    : never;

/** One route: who may use it, what it takes and gives, and what it does. */
export interface Route<
  Method extends Verb = Verb,
  Path extends string = string,
  Query extends z.ZodObject = z.ZodObject,
  Headers extends z.ZodObject = z.ZodObject,
  Body extends z.ZodType = z.ZodType,
  Responses extends Shapes = Shapes,
> {
  readonly method: Method;
  /** `:name` stands for one of the `params`. */
  readonly path: Path;
  readonly access: Access;
  /** A route without one is left out of the OpenAPI document. */
  readonly summary?: string;
  readonly query?: Query;
  readonly headers?: Headers;
  readonly body?: Body;
  readonly abridge?: Abridge;
  /**
   * By status. If the first is a schema, the handler gives a value, and only the members that the
   * schema names are sent; for an empty one it need give nothing. Otherwise `exchange` responds.
   */
  readonly responses?: Responses;
  handler(
    request: {
      /** Set on every route that is not public. */
      readonly caller: Caller;
      readonly params: Readonly<Record<ParamOf<Path>, string>>;
      readonly query: z.output<Query>;
      readonly headers: z.output<Headers>;
      readonly body: z.output<Body>;
      readonly exchange: Exchange;
    },
    services: Services,
  ): Promise<NoInfer<ResultOf<Responses[keyof Responses]>>>;
}

/** A route, whatever its schemas. */
export interface AnyRoute extends Omit<Route, 'handler'> {
  handler(request: object, services: Services): Promise<unknown>;
}

/** Types a route's handler by its schemas, and keeps those types for a client. */
export const route = <
  Method extends Verb,
  Path extends string,
  Query extends z.ZodObject,
  Headers extends z.ZodObject,
  Body extends z.ZodType,
  Responses extends Shapes = Record<number, Described>,
>(
  definition: Route<Method, Path, Query, Headers, Body, Responses>,
): typeof definition => definition;
