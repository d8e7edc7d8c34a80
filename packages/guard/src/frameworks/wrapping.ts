import { OptionError } from '@tollgate/types/internal';
import type { Calls } from '../calls.ts';
import type { KnownTools } from '../known-tools.ts';
import type { Prompts } from '../prompts.ts';

/** What the wrapper of each framework works with. */
export interface Gate {
  readonly known: KnownTools;
  readonly calls: Calls;
  readonly prompts: Prompts;
}

/** The error for a tool whose calls would not come through its wrapper. */
export const unguardable = (name: string | number, why: string): OptionError =>
  new OptionError(
    'tool_unguardable',
    ['tools', name],
    `${why}, so it cannot be guarded. To use it unguarded, pass it beside the guarded tools.`,
  );

/** A copy with some members changed. Frameworks also keep things in prototypes and hidden members. */
export function copyWith<Value extends object, Changes extends object>(
  value: Value,
  changes: Changes,
): Value & Changes {
  return Object.create(Object.getPrototypeOf(value) as object | null, {
    ...Object.getOwnPropertyDescriptors(value),
    ...Object.getOwnPropertyDescriptors(changes),
  }) as Value & Changes;
}

/** A framework's list of tools, whose shapes are still to be checked. */
export function listOf<Own>(tools: readonly object[]): Own[] {
  if (Array.isArray(tools)) return tools.map((tool) => Object(tool) as Own);
  throw new OptionError('tool_invalid', ['tools'], 'must be a list.');
}
