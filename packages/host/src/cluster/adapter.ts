import { movedFault, settingFault } from '@tollgate/adapter-local/internal/config-file';
import { OptionError } from '@tollgate/types/internal';

/** Loads a package that is installed only by those who choose it, in the section `section`. */
export async function loadAdapter<Module>(
  section: string,
  name: string,
  load: () => Promise<Module>,
): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== 'ERR_MODULE_NOT_FOUND' || !message.includes(`'${name}'`)) throw error;
    const problem = `this needs the package ${name}; install it beside Tollgate with \`npm install ${name}\`.`;
    throw settingFault([section, 'type'], problem);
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
