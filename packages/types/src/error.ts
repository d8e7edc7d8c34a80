import { z } from 'zod';
import { recogniseCopies } from './copies.ts';
import { isJsonObject } from './json.ts';

/** A failure that the caller can act on. `code` is stable; the message says what to do next. */
export class TollgateError extends Error {
  static {
    recogniseCopies(this, 'TollgateError', ({ code }) => typeof code === 'string');
  }

  override readonly name: string = 'TollgateError';
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** A fault in an option. `path` is its place, which a host can turn into a file's line. */
export class OptionError extends TollgateError {
  static {
    recogniseCopies(this, 'OptionError', (value) => value instanceof TollgateError);
  }

  override readonly name: string = 'OptionError';
  readonly path: readonly PropertyKey[];

  constructor(code: string, path: readonly PropertyKey[], problem: string) {
    super(code, path.length > 0 ? `${z.core.toDotPath(path)}: ${problem}` : problem);
    this.path = path;
  }
}

/** Parses an option that stands at `path`, or throws its first fault as an `OptionError`. */
export function parseOption<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  code: string,
  path: readonly PropertyKey[],
): z.output<Schema> {
  // Most options are parsed once, which is cheaper than generating code for them.
  const parsed = schema.safeParse(value, { jitless: true });
  if (parsed.success) return parsed.data;
  // A misspelt key also leaves a required one missing, and is the more useful of the two to name.
  const { issues } = parsed.error;
  const misspelt = issues.find((issue) => issue.code === 'unrecognized_keys');
  if (misspelt) {
    const place = [...path, ...misspelt.path, ...misspelt.keys.slice(0, 1)];
    throw new OptionError(code, place, 'there is no such key; check its spelling.');
  }
  const [issue] = issues;
  throw new OptionError(code, [...path, ...(issue?.path ?? [])], `${issue?.message ?? 'invalid'}.`);
}

/** The message of anything that was thrown. */
export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message || error.name;
  const message = isJsonObject(error) ? error.message : error;
  return typeof message === 'string' ? message : 'Something that is not an Error was thrown.';
}

/** The code of anything that was thrown, if it has one of ours. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof TollgateError ? error.code : undefined;
}

const REFUSALS = new Set<unknown>([
  'journal_invalid',
  'journal_corrupt',
  'journal_format_unsupported',
]);

/** Whether a session could not be read: it does not verify, is damaged, or is from a newer version. */
export function isRefusedJournal(error: unknown): error is TollgateError {
  return REFUSALS.has(codeOf(error));
}
