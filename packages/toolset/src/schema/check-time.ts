import type { Json, JsonObject } from '@tollgate/types';
import { withTimeLimit } from '../time-limit.ts';

/** A schema's characters times a value's. Below this, even all of one against the other is quick. */
const MAX_UNTIMED_WORK = 10_000_000;

/**
 * Runs a check of a value under the time limit, which costs a thread, only where it could be slow:
 * the two are large, or the schema has one of `slowKeywords`.
 */
export function timeLimitFor(
  schema: JsonObject,
  slowKeywords: RegExp,
): <Result>(value: Json, check: () => Result) => Result {
  const text = JSON.stringify(schema);
  const maxUntimedCharacters = slowKeywords.test(text) ? 0 : MAX_UNTIMED_WORK / text.length;
  return (value, check) =>
    JSON.stringify(value).length > maxUntimedCharacters ? withTimeLimit(check) : check();
}
