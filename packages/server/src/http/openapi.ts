import swagger from '@fastify/swagger';
import type { FastifyInstance } from 'fastify';
import { jsonSchemaTransform, jsonSchemaTransformObject } from 'fastify-type-provider-zod';
import { ErrorEnvelope } from './errors.ts';

type Document = ReturnType<typeof jsonSchemaTransformObject>;

/** zod's registry holds the named schemas of the whole process, such as those of its settings. */
function withUsedSchemas(document: Document): Document {
  const { paths, components } = document as { paths: object; components: { schemas: object } };
  const text = JSON.stringify(paths);
  const used = Object.entries(components.schemas).filter(([name]) =>
    text.includes(`schemas/${name}"`),
  );
  return { ...document, components: { ...components, schemas: Object.fromEntries(used) } };
}

/** Describes each route that is added after this, from its own schemas and its own `access`. */
export async function describeRoutes(app: FastifyInstance): Promise<void> {
  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Tollgate', version: '1' },
      components: { securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } } },
    },
    transformObject: (document) => withUsedSchemas(jsonSchemaTransformObject(document)),
    transform(route) {
      const { access } = route.route.config ?? {};
      const roles = typeof access === 'object' ? access.map((role) => [role]) : [[]];
      const schema = {
        ...route.schema,
        security: access === 'public' ? [] : roles.map((bearer) => ({ bearer })),
        response: { ...(route.schema.response as object), default: ErrorEnvelope },
      };
      return jsonSchemaTransform({ ...route, schema });
    },
  });
}
