import type { OpenAPIHono, RouteConfig } from '@hono/zod-openapi';
import { z } from 'zod';
import { ErrorEnvelope } from './errors.ts';
import type { AnyRoute, Described, Route } from './route.ts';

type Registry = OpenAPIHono['openAPIRegistry'];
type Responses = RouteConfig['responses'];
type Content = NonNullable<NonNullable<RouteConfig['request']>['body']>['content'];

/** zod writes the schema, since the library's own reader refuses any value that is `z.custom`. */
function contentOf(registry: Registry, schema: z.ZodType, io: 'input' | 'output'): Content {
  const suffix = io === 'input' ? 'Input' : '';
  // In a list, a named schema is a reference here as it is everywhere else.
  const text = JSON.stringify(z.toJSONSchema(z.array(schema), { io, unrepresentable: 'any' }));
  const { items, $defs = {} } = JSON.parse(
    text.replace(/"#\/\$defs\/(\w+)"/g, `"#/components/schemas/$1${suffix}"`),
  ) as { items: object; $defs?: Record<string, object> };
  for (const [name, named] of Object.entries($defs))
    registry.registerComponent('schemas', name + suffix, named);
  return { 'application/json': { schema: items } };
}

function responseOf(registry: Registry, shape: z.ZodType | Described): Responses[string] {
  const { description = 'Success.' } = shape;
  if (shape instanceof z.ZodType)
    return { description, content: contentOf(registry, shape, 'output') };
  const json = shape.content?.['application/json']?.schema;
  return json
    ? { description, content: contentOf(registry, json, 'output') }
    : { ...shape, description };
}

/** Describes a route from its own schemas and its own `access`. */
function describe(registry: Registry, route: AnyRoute): void {
  const { method, path, access, summary, query, headers, body, responses } = route;
  const names = path.match(/(?<=:)\w+/g) ?? [];
  const roles = typeof access === 'object' ? access.map((role) => [role]) : [[]];
  const shapes = Object.entries<z.ZodType | Described>({ ...responses, default: ErrorEnvelope });
  registry.registerPath({
    method,
    path: path.replace(/:(\w+)/g, '{$1}'),
    summary,
    security: access === 'public' ? [] : roles.map((bearer) => ({ bearer })),
    request: {
      params: z.object(Object.fromEntries(names.map((name) => [name, z.string()]))),
      query,
      headers,
      body: body && { required: true, content: contentOf(registry, body, 'input') },
    },
    responses: Object.fromEntries(
      shapes.map(([status, shape]) => [status, responseOf(registry, shape)]),
    ),
  });
}

/** The library is loaded late, since most servers are never asked. */
async function documentOf(routes: readonly AnyRoute[], basePath: string): Promise<object> {
  const describer = new (await import('@hono/zod-openapi')).OpenAPIHono();
  const registry = describer.openAPIRegistry;
  registry.registerComponent('securitySchemes', 'bearer', { type: 'http', scheme: 'bearer' });
  for (const route of routes) if (route.summary) describe(registry, route);
  return describer.getOpenAPI31Document({
    openapi: '3.1.0',
    info: { title: 'Tollgate', version: '1' },
    servers: basePath === '' ? undefined : [{ url: basePath }],
  });
}

/** The route that describes the others. */
export function documentRoute(routes: readonly AnyRoute[]): Route {
  let document: Promise<object> | undefined;
  return {
    method: 'get',
    path: '/openapi.json',
    access: 'public',
    handler: async ({ exchange }, { basePath }) =>
      exchange.json(200, await (document ??= documentOf(routes, basePath))),
  };
}
