import { TollgateError } from '@tollgate/types';
import { settingFault } from './configuration/schema.ts';
import type { ModelSettings } from './configuration/schema.ts';
import type { Surroundings } from './options.ts';

const DEFAULT_KEY_VARIABLE = 'TOLLGATE_API_KEY';

interface Credentials {
  readonly apiKey?: string;
  readonly headers?: Readonly<Record<string, string>>;
  /** Where to put another key, should this one be refused. */
  readonly keyVariable: string;
}

/** Finds the secrets of the model whose settings stand at `place`. */
export type Secrets = (settings: ModelSettings, place: readonly string[]) => Credentials;

export const originOf = (url: string | undefined): string | undefined =>
  URL.parse(url ?? '')?.origin;

function refuseSecretsIn({ baseUrl = '' }: ModelSettings, place: readonly string[]): void {
  const url = URL.parse(baseUrl);
  if (!url?.username && !url?.password) return;
  const advice = `put a key in ${DEFAULT_KEY_VARIABLE}, or a header under headersEnv`;
  throw settingFault([...place, 'baseUrl'], `must hold no user name or password; ${advice}.`);
}

/** For a model that is only checked, and never called. */
export const noSecrets: Secrets = (settings, place) => {
  refuseSecretsIn(settings, place);
  return { keyVariable: DEFAULT_KEY_VARIABLE };
};

/** Reads secrets from the environment. The default key goes only to the main model's server. */
export function secretsFrom(env: Surroundings['env'], mainUrl: string | undefined): Secrets {
  function read(variable: string): string | undefined {
    const value = env[variable]?.trim();
    if (value === undefined || /^[ -~]*$/.test(value)) return value || undefined;
    const message = `${variable} must be one line of plain ASCII text; copy its value again.`;
    throw new TollgateError('configuration_invalid', message);
  }
  function required(variable: string, path: readonly string[]): string {
    const value = read(variable);
    if (value !== undefined) return value;
    throw settingFault(path, `set the environment variable ${variable}, which is empty.`);
  }

  return (settings, place) => {
    refuseSecretsIn(settings, place);
    const { baseUrl, apiKeyEnv, headersEnv = {} } = settings;
    const headers = Object.fromEntries(
      Object.entries(headersEnv).map(([name, variable]) => [
        name,
        required(variable, [...place, 'headersEnv', name]),
      ]),
    );
    if (apiKeyEnv !== undefined) {
      const apiKey = required(apiKeyEnv, [...place, 'apiKeyEnv']);
      return { apiKey, headers, keyVariable: apiKeyEnv };
    }
    return originOf(baseUrl) === originOf(mainUrl)
      ? { apiKey: read(DEFAULT_KEY_VARIABLE), headers, keyVariable: DEFAULT_KEY_VARIABLE }
      : { headers, keyVariable: `a variable that ${place.join('.')}.apiKeyEnv names` };
  };
}
