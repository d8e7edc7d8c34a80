import { movedFault, settingFault } from '@tollgate/adapter-local/internal/config-file';
import type * as Postgres from '@tollgate/adapter-postgres';
import type * as Temporal from '@tollgate/adapter-temporal';
import { OptionError } from '@tollgate/types/internal';

/** Says how to install the package that `section` has chosen, if the lack of it is the error. */
function asMissing(error: unknown, section: string, name: string): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  if (!code?.endsWith('MODULE_NOT_FOUND') || !message.includes(`'${name}'`)) return error;
  const problem = `this needs the package ${name}; install it beside Tollgate with \`npm install ${name}\`.`;
  return settingFault([section, 'type'], problem);
}

// These two are installed only by those who choose them. A bundler lets an import of what is not
// installed pass only where it stands right inside a `try`.

export async function loadPostgres(): Promise<typeof Postgres> {
  try {
    return await import('@tollgate/adapter-postgres');
  } catch (error) {
    throw asMissing(error, 'journal', '@tollgate/adapter-postgres');
  }
}

export async function loadTemporal(): Promise<typeof Temporal> {
  try {
    return await import('@tollgate/adapter-temporal');
  } catch (error) {
    throw asMissing(error, 'engine', '@tollgate/adapter-temporal');
  }
}

/** An adapter's error about an option, as one about its setting, which may have another name. */
export function asSettingFault(
  error: unknown,
  place: readonly string[],
  renamed: Partial<Record<PropertyKey, string>>,
): unknown {
  if (!(error instanceof OptionError) || error.code !== 'options_invalid') return error;
  return movedFault(error, [...place, ...error.path.map((key) => renamed[key] ?? key)]);
}
