import { settingFault } from '@tollgate/adapter-local/internal/config-file';
import { TollgateError } from '@tollgate/types';
import { expandVariables } from '@tollgate/types/internal';
import type { Surroundings } from './options.ts';

type Place = readonly PropertyKey[];

/** The environment variables that settings refer to. No error holds a value. */
export class Environment {
  readonly #env: Surroundings['env'];

  constructor(env: Surroundings['env']) {
    this.#env = env;
  }

  /** A value that is fit for a header, or nothing if the variable is unset or blank. */
  header(variable: string): string | undefined {
    const value = this.#env[variable]?.trim();
    if (value === undefined || /^[ -~]*$/.test(value)) return value || undefined;
    const message = `${variable} must be one line of plain ASCII text; copy its value again.`;
    throw new TollgateError('configuration_invalid', message);
  }

  /** The same, for a variable that the setting at `place` needs. */
  requiredHeader(variable: string, place: Place): string {
    const value = this.header(variable);
    if (value !== undefined) return value;
    throw settingFault(place, `set the environment variable ${variable}, which is empty.`);
  }

  /** Replaces each `${NAME}` in the setting at `place`. */
  expand(text: string, place: Place): string {
    return expandVariables(
      text,
      (variable) => this.#env[variable],
      (problem) => settingFault(place, problem),
    );
  }
}
