import { globMatcher } from '@tollgate/toolset/internal';
import type { Settings } from '../configuration/schema.ts';
import { textsAt } from './built-ins.ts';
import type { Description } from './built-ins.ts';

const UNDESCRIBED: Description = { effect: 'external' };

/** A tool's description, with what the settings say of it. Its exact name wins over a glob. */
export function described(
  name: string,
  builtIn: Description | undefined,
  { hooks }: Settings,
): Description {
  const all = Object.entries(hooks?.overrides ?? {});
  const matching = [
    ...all.filter(([glob]) => glob !== name && globMatcher(glob)(name)),
    ...all.filter(([glob]) => glob === name),
  ];
  return matching.reduce<Description>(
    (description, [, { reads, writes, ...rest }]) => ({
      ...description,
      ...(rest.script !== undefined && { effect: 'execute' }),
      ...rest,
      ...(reads && { reads: textsAt(...reads) }),
      ...(writes && { writes: textsAt(...writes) }),
    }),
    builtIn ?? UNDESCRIBED,
  );
}
