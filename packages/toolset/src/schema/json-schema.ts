import type { JsonObject } from '@tollgate/types';
import { Ajv } from 'ajv';
import type { ErrorObject, Options } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { withTimeLimit } from '../time-limit.ts';
import { KEYWORDS } from './ajv-keywords.ts';
import { rewriteForAjv } from './ajv-rewrite.ts';
import type { Problem, Validator } from './problem.ts';

/** Patterns in the wild hold escapes such as `\_`, which are errors in Unicode mode. */
function regExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}
regExp.code = 'regExp';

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
  // ajv's own optimiser takes longer than a small schema's checks ever save.
  code: { regExp, optimize: false },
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
    case 'unevaluatedProperties':
      return { path: [...path, String(params.unevaluatedProperty)], message: 'is not allowed' };
    default:
      return { path, message };
  }
}

/** Only patterns and recursion can make a check cost much more than its value's size. */
const MAY_BE_SLOW = /"(pattern|patternProperties|\$ref)":/;

function compile(schema: JsonObject): Validator {
  const isOlder = typeof schema.$schema === 'string' && /draft-0\d/.test(schema.$schema);
  // Each schema gets its own instance, so that two tools may use the same `$id`.
  const ajv = isOlder ? new Ajv(OPTIONS) : new Ajv2020(OPTIONS);
  for (const definition of KEYWORDS) ajv.removeKeyword(definition.keyword).addKeyword(definition);
  const validate = ajv.compile(rewriteForAjv(schema, isOlder));
  const mayBeSlow = MAY_BE_SLOW.test(JSON.stringify(schema));
  return async (value) => {
    const isValid = mayBeSlow ? withTimeLimit(() => validate(value)) : validate(value);
    return isValid ? { value } : { problems: (validate.errors ?? []).map(problemOf) };
  };
}

const MAX_KEPT_VALIDATORS = 64;
/** By their schema's text. Each request brings its output schema anew, and compiling is slow. */
const kept = new Map<string, Validator>();

/** Draft 2020-12, unless `$schema` names an older one. Nothing is ever fetched. */
export function jsonSchemaValidator(schema: JsonObject): Validator {
  const text = JSON.stringify(schema);
  if (kept.size >= MAX_KEPT_VALIDATORS) kept.clear();
  // From a copy, since the code refers to the schema's values and others will share it.
  const validator = kept.get(text) ?? compile(JSON.parse(text) as JsonObject);
  kept.set(text, validator);
  return validator;
}
