import type { JsonObject } from '@tollgate/types';
import { Ajv } from 'ajv';
import type { ErrorObject, Options } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import type { Problem, Validator } from './problem.ts';

const OPTIONS: Options = {
  allErrors: true,
  // Without this, `required: ['toString']` would be met by the prototype.
  ownProperties: true,
  // Schemas in the wild carry keywords of their own, and `format` is only an annotation.
  strict: false,
  validateFormats: false,
  // Compiling the meta-schema costs more than all the rest. Malformed keywords still throw.
  validateSchema: false,
  logger: false,
};

function problemOf({
  instancePath,
  keyword,
  params,
  message = 'is invalid',
}: ErrorObject): Problem {
  const path = instancePath
    .split('/')
    .slice(1)
    .map((segment) => segment.replaceAll('~1', '/').replaceAll('~0', '~'))
    .map((segment) => (/^(0|[1-9]\d{0,8})$/.test(segment) ? Number(segment) : segment));
  switch (keyword) {
    case 'required':
      return { path: [...path, String(params.missingProperty)], message: 'is required' };
    case 'additionalProperties':
      return { path: [...path, String(params.additionalProperty)], message: 'is not allowed' };
    case 'enum':
      return { path, message: `must be one of ${JSON.stringify(params.allowedValues)}` };
    case 'const':
      return { path, message: `must be ${JSON.stringify(params.allowedValue)}` };
    default:
      return { path, message };
  }
}

/** Draft 2020-12, unless `$schema` names an older one. Nothing is ever fetched. */
export function jsonSchemaValidator(schema: JsonObject): Validator {
  const isOlder = typeof schema.$schema === 'string' && /draft-0\d/.test(schema.$schema);
  // Each schema gets its own instance, so that two tools may use the same `$id`.
  const ajv = isOlder ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS);
  // ajv's own `$async` keyword would make every check return a promise, which reads as a pass.
  const validate = ajv.compile({ ...schema, $async: false });
  return async (value) =>
    validate(value) ? { value } : { problems: (validate.errors ?? []).map(problemOf) };
}
