import { TollgateError } from '@tollgate/types';
import type { ModelSettings } from '../configuration/sections/model.ts';
import type { Environment } from '../environment.ts';
import { destinationOf } from './main-model.ts';
import { addressOf } from './providers.ts';
import type { Provider } from './providers.ts';

export const DEFAULT_KEY_VARIABLE = 'TOLLGATE_API_KEY';

/** What the environment adds to a model's settings. */
interface Access {
  readonly baseUrl: string;
  readonly apiKey?: string;
  readonly headers: Record<string, string>;
  /** Where to put another key, should this one be refused. */
  readonly keyVariable: string;
}

/** Finds the access to the model whose settings stand at `place`. */
export type Secrets = (
  settings: ModelSettings,
  provider: Provider | undefined,
  place: readonly string[],
) => Access;

/** For a model that is only checked, and never called. */
export const noSecrets: Secrets = ({ baseUrl = '' }, provider) => ({
  baseUrl: provider?.defaultAddress ?? baseUrl,
  headers: {},
  keyVariable: DEFAULT_KEY_VARIABLE,
});

function providerAddress(environment: Environment, provider: Provider): string {
  const { addressVariable, defaultAddress } = provider;
  const address = addressOf(provider, environment.header(addressVariable));
  if (address !== undefined) return address;
  const message = `${addressVariable} must be an address such as ${defaultAddress}, with no user name or password.`;
  throw new TollgateError('configuration_invalid', message);
}

/** Reads secrets from the environment. The default key goes only to the main model's server. */
export function secretsFrom(environment: Environment, main: ModelSettings): Secrets {
  return (settings, provider, place) => {
    const { apiKeyEnv, headersEnv = {} } = settings;
    const baseUrl = provider ? providerAddress(environment, provider) : (settings.baseUrl ?? '');
    const headers = Object.fromEntries(
      Object.entries(headersEnv).map(([name, variable]) => [
        name,
        environment.requiredHeader(variable, [...place, 'headersEnv', name]),
      ]),
    );
    const usual = provider?.keyVariables ?? [];
    const needed = apiKeyEnv ?? usual.find((variable) => environment.header(variable)) ?? usual[0];
    if (needed !== undefined) {
      const apiKey = environment.requiredHeader(needed, [
        ...place,
        apiKeyEnv ? 'apiKeyEnv' : 'name',
      ]);
      return { baseUrl, headers, apiKey, keyVariable: needed };
    }
    if (provider || destinationOf(settings) !== destinationOf(main))
      return {
        baseUrl,
        headers,
        keyVariable: `a variable that ${place.join('.')}.apiKeyEnv names`,
      };
    const apiKey = environment.header(DEFAULT_KEY_VARIABLE);
    return { baseUrl, headers, apiKey, keyVariable: DEFAULT_KEY_VARIABLE };
  };
}
