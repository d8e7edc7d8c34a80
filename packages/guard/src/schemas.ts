// The frameworks take more kinds of schema than `defineTool` does.
import type { Schema } from '@tollgate/toolset';
import { compileSchema, receivedSchema } from '@tollgate/toolset/internal';
import type { JsonObject } from '@tollgate/types';
import { z } from 'zod';
import { ignoreOverride, zodToJsonSchema } from 'zod-to-json-schema';

export const AI_SDK_MARK = Symbol.for('vercel.ai.schema');

type Zod3 = Parameters<typeof zodToJsonSchema>[0];

const has = (value: unknown, key: PropertyKey): boolean => key in Object(value);

/** zod 3, as a Standard Schema that can describe itself. */
function fromZod3(schema: Zod3): Schema {
  const converted = (options?: Parameters<typeof zodToJsonSchema<'jsonSchema7'>>[1]): object =>
    zodToJsonSchema(schema, { $refStrategy: 'none', ...(options as object) });
  // What a transform gives could be anything.
  const override = (def: object): object | typeof ignoreOverride =>
    (def as { effect?: { type: string } }).effect?.type === 'transform' ? {} : ignoreOverride;
  return {
    '~standard': {
      version: 1,
      vendor: 'zod 3',
      // Its own `validate` runs the schema's code twice if that is asynchronous.
      async validate(value: unknown) {
        const result = await schema.safeParseAsync(value);
        return result.success ? { value: result.data as unknown } : result.error;
      },
      jsonSchema: {
        input: () => converted(),
        output: () => converted({ pipeStrategy: 'output', override }),
      },
    },
  };
}

/** The same for zod/mini, and for zod 4 from before it could. */
function fromZodCore(schema: z.core.$ZodType): Schema {
  const converter =
    (io: 'input' | 'output') =>
    ({ target, libraryOptions }: { target: string; libraryOptions?: object }): object =>
      z.toJSONSchema(schema, { target, io, ...libraryOptions });
  const jsonSchema = { input: converter('input'), output: converter('output') };
  return { '~standard': { ...schema['~standard'], jsonSchema } };
}

/** It may be an MCP server's, whose own keywords nobody here can mend. A wrong one is still refused. */
function fromJsonSchema(schema: JsonObject): Schema {
  try {
    compileSchema(schema, [], 'arguments');
    return schema;
  } catch {
    return receivedSchema(schema, 'third_party');
  }
}

/** A framework's schema, as `defineTool` takes it. */
export function schemaOf(given: unknown): Schema {
  if (has(given, '~standard')) {
    const standard = (given as z.core.$ZodType)['~standard'];
    if (standard.vendor !== 'zod' || has(standard, 'jsonSchema')) return given as Schema;
    return has(given, '_zod') ? fromZodCore(given as z.core.$ZodType) : fromZod3(given as Zod3);
  }
  // The AI SDK's lazy schema.
  if (typeof given === 'function') return schemaOf((given as () => unknown)());
  if (!has(given, AI_SDK_MARK)) return fromJsonSchema(given as JsonObject);
  const { jsonSchema, validate } = given as { jsonSchema: JsonObject; validate?: unknown };
  return validate ? (given as Schema) : fromJsonSchema(jsonSchema);
}
