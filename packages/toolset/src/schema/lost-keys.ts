import { valueAt } from '@tollgate/types/internal';
import { isDeepStrictEqual } from 'node:util';
import type { Json } from '@tollgate/types';
import type { Key, Path } from './keys.ts';
import type { Validator } from './problem.ts';

/** Each trial runs the schema's code again. The keys that are left share the last one. */
const MAX_TRIALS = 16;
/** A value that no field takes in its stride. */
const MISFIT = [[{ misfit: null }]];

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/** Whether `tried` differs where two runs on one input agree, and not just in a generated id. */
function differs(first: unknown, tried: unknown, again: unknown): boolean {
  if (isDeepStrictEqual(first, again)) return !isDeepStrictEqual(first, tried);
  if (!isObject(first) || !isObject(tried) || !isObject(again)) return false;
  return Object.keys({ ...first, ...tried }).some((key) =>
    differs(first[key], tried[key], again[key]),
  );
}

/** A copy with `replacement` at each path, or with those keys gone. */
function altered(value: Json, paths: readonly Path[], replacement: Json | undefined): Json {
  const copy = structuredClone(value);
  for (const path of paths) {
    const holder = valueAt(copy, path.slice(0, -1));
    const key = String(path.at(-1));
    if (!isObject(holder) || !Object.hasOwn(holder, key)) continue;
    if (replacement === undefined) Reflect.deleteProperty(holder, key);
    else holder[key] = structuredClone(replacement);
  }
  return copy;
}

/** One field of all the items of a list is tried at once. */
function trialsOf(keys: readonly Key[]): Key[][] {
  const trials = new Map<string, Key[]>();
  for (const key of keys) {
    const field = JSON.stringify(key.path.map((step) => (typeof step === 'number' ? 0 : step)));
    const name = trials.has(field) || trials.size < MAX_TRIALS - 1 ? field : 'the rest';
    const trial = trials.get(name) ?? [];
    trial.push(key);
    trials.set(name, trial);
  }
  return [...trials.values()];
}

/**
 * Which of some keys a schema's code loses on the way from `value` to `output`. A key that is gone
 * may have been renamed or folded into another on purpose. It was, if changing it or leaving it out
 * makes any difference to the result.
 */
export async function lostKeys(
  validate: Validator,
  value: Json,
  output: unknown,
  keys: readonly Key[],
): Promise<Key[]> {
  async function matters(paths: readonly Path[], replacement?: Json): Promise<boolean> {
    const tried = await validate(altered(value, paths, replacement)).catch(() => undefined);
    if (!tried || 'problems' in tried) return true;
    if (isDeepStrictEqual(output, tried.value)) return false;
    const again = await validate(structuredClone(value));
    return 'value' in again && differs(output, tried.value, again.value);
  }

  const isGone = ({ path }: Key): boolean => valueAt(output, path) === undefined;
  const isUnnamed = ({ standing }: Key): boolean => standing === 'unnamed';
  // One that is passed on, or written over, is still one that the handler does not expect.
  let lost = keys.filter((key) => isUnnamed(key) && !isGone(key));
  const gone = keys.filter(isGone);
  const suspects = [...gone.filter(isUnnamed), ...gone.filter((key) => !isUnnamed(key))];
  for (const trial of trialsOf(suspects)) {
    const paths = trial.map(({ path }) => path);
    if (!(await matters(paths, MISFIT)) && !(await matters(paths))) lost = lost.concat(trial);
  }
  return lost;
}
