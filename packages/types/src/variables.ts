const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** The variables that a setting refers to, each with the reference as it is written. */
export const referencesIn = (text: string): (readonly [name: string, reference: string])[] =>
  [...text.matchAll(REFERENCE)].map(([reference, name = '']) => [name, reference]);

/**
 * Fills in each `${NAME}`, `${env:NAME}` and `${NAME:-default}` of a setting. A variable that is
 * empty and has no default throws what `fault` makes of the problem, which never holds a value.
 */
export function expandVariables(
  text: string,
  valueOf: (name: string, reference: string) => string | undefined,
  fault: (problem: string) => Error,
): string {
  return text.replace(REFERENCE, (reference, name: string, fallback?: string) => {
    const value = valueOf(name, reference) || fallback;
    if (value !== undefined) return value;
    throw fault(`set the environment variable ${name}, which is empty.`);
  });
}
