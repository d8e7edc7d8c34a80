import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { isJsonObject, messageOf, OptionError } from '@tollgate/types/internal';
import type { Json, JsonObject } from '@tollgate/types';
import { roundedByCoercion } from './coercion.ts';
import { hasInheritedKey, withoutPrototypes } from './inherited-keys.ts';
import type { Problem, Validator } from './problem.ts';
import { describeProblems } from './problem.ts';

/** A Standard Schema that can describe itself in JSON Schema, as zod's can, or plain JSON Schema. */
export type Schema = (StandardSchemaV1 & StandardJSONSchemaV1) | Readonly<Record<string, unknown>>;

/** The type of the values that a schema lets through. */
export type Infer<S> = S extends StandardSchemaV1 ? StandardSchemaV1.InferOutput<S> : JsonObject;

/** A schema in the one form that the rest of the code uses. */
export interface CompiledSchema {
  readonly jsonSchema: JsonObject;
  /** The value as the schema outputs it, or a message that names each faulty field. */
  check(value: Json): Promise<{ readonly value: unknown } | { readonly problem: string }>;
  /** Why no value can be checked, as with a `$ref` that does not resolve, if that is so. */
  fault(): Promise<string | undefined>;
}

function isStandard(schema: Schema): schema is StandardSchemaV1 & StandardJSONSchemaV1 {
  return '~standard' in schema;
}

function standardValidator(schema: StandardSchemaV1, jsonSchema: JsonObject): Validator {
  // zod would find a field named `constructor` in any object.
  const couldInherit = hasInheritedKey(jsonSchema);
  return async (value) => {
    const result = await schema['~standard'].validate(
      couldInherit ? withoutPrototypes(value) : value,
    );
    if (!result.issues) {
      const rounded = roundedByCoercion(value, result.value);
      return rounded.length > 0 ? { problems: rounded } : { value: result.value };
    }
    const problems = result.issues.map(({ path = [], message }): Problem => ({
      path: path.map((segment) => (typeof segment === 'object' ? segment.key : segment)),
      message,
    }));
    return { problems };
  };
}

/** ajv takes long to load, so it waits until a plain JSON Schema first checks a value. */
function lazyJsonSchemaValidator(schema: JsonObject): Validator {
  let loading: Promise<Validator> | undefined;
  return async (value) => {
    loading ??= import('./json-schema.ts').then((module) => module.jsonSchemaValidator(schema));
    return (await loading)(value);
  };
}

/** `{ order: z.string() }` would pass for JSON Schema with a keyword of its own, and check nothing. */
function refuseEmbedded(this: Schema, key: string, value: unknown): unknown {
  const member = Object(Reflect.get(this, key)) as Schema;
  // The JSON Schema that zod makes is a Standard Schema too.
  if ('$schema' in member || !isStandard(member)) return value;
  throw new TypeError(`"${key}" is a schema inside a plain object; wrap them, as with z.object`);
}

function jsonSchemaOf(schema: Schema, place: readonly PropertyKey[]): JsonObject {
  try {
    const text = isStandard(schema)
      ? JSON.stringify(schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' }))
      : JSON.stringify(schema, refuseEmbedded);
    const copy: unknown = JSON.parse(text);
    if (isJsonObject(copy)) return copy;
    throw new TypeError('it is not an object');
  } catch (cause) {
    const advice =
      'Give plain JSON Schema, or a schema that converts to it, such as one from zod 4';
    throw new OptionError('schema_invalid', place, `${advice} (${messageOf(cause)}).`);
  }
}

/** Prepares a schema, which stands at `place`, for showing to a model and for checking values. */
export function compileSchema(schema: Schema, place: readonly PropertyKey[] = []): CompiledSchema {
  const jsonSchema = jsonSchemaOf(schema, place);
  const validate = isStandard(schema)
    ? standardValidator(schema, jsonSchema)
    : lazyJsonSchemaValidator(jsonSchema);
  return {
    jsonSchema,
    fault: () => validate({}).then(() => undefined, messageOf),
    async check(value) {
      try {
        const result = await validate(value);
        return 'problems' in result
          ? { problem: describeProblems(result.problems, value) }
          : result;
      } catch (error) {
        return { problem: `the schema could not be applied: ${messageOf(error)}` };
      }
    },
  };
}
