import type { Json } from '@tollgate/types';
import { valueAt } from '@tollgate/types/internal';
import { z } from 'zod';
import { clip } from '../clip.ts';

const MAX_PROBLEMS_SHOWN = 10;
const MAX_VALUE_CHARACTERS = 80;
const MAX_MESSAGE_CHARACTERS = 400;

/** One place where a value breaks its schema. */
export interface Problem {
  readonly path: readonly PropertyKey[];
  readonly message: string;
}

export type Validator = (
  value: Json,
) => Promise<{ value: unknown } | { problems: readonly Problem[] }>;

/** Names each field, what was expected and what came. */
export function describeProblems(problems: readonly Problem[], root: Json): string {
  const lines = problems.slice(0, MAX_PROBLEMS_SHOWN).map(({ path, message }) => {
    const field = clip(z.core.toDotPath(path), MAX_VALUE_CHARACTERS) || '(the whole value)';
    const value = valueAt(root, path);
    const got = value === undefined ? 'nothing' : clip(JSON.stringify(value), MAX_VALUE_CHARACTERS);
    return `${field}: ${clip(message, MAX_MESSAGE_CHARACTERS)} (got ${got})`;
  });
  if (problems.length > lines.length) lines.push(`and ${problems.length - lines.length} more`);
  return lines.join('; ');
}
