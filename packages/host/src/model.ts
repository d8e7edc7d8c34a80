import { PortFailure } from '@tollgate/ports';
import type { ModelSession } from '@tollgate/ports';
import { messageOf, TollgateError } from '@tollgate/types';
import { settingFault } from './configuration/schema.ts';
import type { ModelSettings } from './configuration/schema.ts';
import type { Secrets } from './secrets.ts';

/** The adapter knows the key, but not where the user keeps it. */
function namingKeyVariable(model: ModelSession, variable: string): ModelSession {
  const explain = (error: unknown): never => {
    if (!(error instanceof PortFailure) || error.code !== 'api_key_rejected') throw error;
    const { kind, code, commit } = error;
    const message = error.message.replace(/valid one\.$/, `valid one in ${variable}.`);
    throw new PortFailure({ kind, code, commit, message });
  };
  return { ...model, generate: (...request) => model.generate(...request).catch(explain) };
}

/** Makes the model whose settings stand at `place`. Nothing is sent until it is used. */
export async function createModel(
  settings: ModelSettings,
  place: readonly string[],
  secrets: Secrets,
): Promise<ModelSession> {
  const { baseUrl, name, apiKeyEnv, headersEnv, fallback, ...tuning } = settings;
  if (baseUrl === undefined || name === undefined)
    throw settingFault(place, 'give this model both a baseUrl and a name.');
  const { keyVariable, ...credentials } = secrets({ baseUrl, apiKeyEnv, headersEnv }, place);
  const second = fallback && (await createModel(fallback, [...place, 'fallback'], secrets));
  const { openaiCompatible } = await import('@tollgate/adapter-models');
  try {
    const options = { baseUrl, model: name, fallback: second, ...credentials, ...tuning };
    return namingKeyVariable(openaiCompatible(options), keyVariable);
  } catch (error) {
    if (!(error instanceof TollgateError)) throw error;
    const [, option, problem] = /: (\w+) (must [^;]*?)(?:;|\.$)/.exec(error.message) ?? [];
    if (!option || !problem) throw settingFault(place, messageOf(error));
    const key = { model: 'name', headers: 'headersEnv' }[option] ?? option;
    throw settingFault([...place, key], `${problem}.`);
  }
}
