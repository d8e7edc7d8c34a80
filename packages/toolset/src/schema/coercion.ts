import { isInexact, numbersIn } from '@tollgate/types/internal';
import type { Problem } from './problem.ts';

type Path = readonly PropertyKey[];

function* longNumbersAsText(value: unknown, path: Path): Generator<[Path, string]> {
  if (typeof value === 'string' && isInexact(value.trim())) yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value))
    yield* longNumbersAsText(member, [...path, Array.isArray(value) ? Number(key) : key]);
}

/** A long number is given as text, which a schema such as `z.coerce.number()` would round after all. */
export function roundedByCoercion(input: unknown, output: unknown): Problem[] {
  const texts = [...longNumbersAsText(input, [])];
  if (texts.length === 0) return [];
  const numbers = new Set(numbersIn(output));
  return texts
    .filter(([, text]) => numbers.has(Number(text)))
    .map(([path, text]) => ({
      path,
      message: `has too many digits: the schema would turn it into ${Number(text)}, and must keep it as text`,
    }));
}
