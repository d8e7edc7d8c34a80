import { settingFault } from '@tollgate/adapter-local/internal/config-file';
import type { TemporalEngineOptions } from '@tollgate/adapter-temporal';
import type { Engine } from '@tollgate/ports';
import { inProcessEngine } from '@tollgate/runtime';
import { messageOf } from '@tollgate/types/internal';
import type { Configuration } from '../configuration/load.ts';
import { Environment } from '../environment.ts';
import type { Surroundings } from '../options.ts';
import { asSettingFault, loadTemporal } from './adapter.ts';
import { readPem } from './keys.ts';

async function tlsOf(configuration: Configuration): Promise<TemporalEngineOptions['tls']> {
  const { tls, certificates } = configuration.settings.engine ?? {};
  if (!certificates) return tls;
  if (tls === false)
    throw settingFault(['engine', 'tls'], 'certificates are of no use without it.');
  const [ca, certificate, key] = await Promise.all(
    (['caFile', 'certificateFile', 'keyFile'] as const).map(async (name) => {
      const path = certificates[name];
      return path && readPem(configuration, path, ['engine', 'certificates', name]);
    }),
  );
  return { ca, certificate, key };
}

/** The engine that the settings name, or else one in this process. Neither has started anything. */
export async function openEngine(
  configuration: Configuration,
  { env, onWarning }: Surroundings,
): Promise<Engine> {
  const onError = (error: unknown, sessionId = 'Sessions'): void =>
    onWarning?.(`${sessionId} could not be run. ${messageOf(error)}`);
  const { engine, journal } = configuration.settings;
  if (!engine) return inProcessEngine({ onError });

  const { address, namespace, taskQueue, apiKeyEnv, maxConcurrentRuns } = engine;
  const environment = new Environment(env);
  try {
    if (!journal) throw settingFault(['engine'], 'workers need a journal to share; add "journal".');
    const { temporalEngine } = await loadTemporal();
    return temporalEngine({
      address: environment.expand(address, ['engine', 'address']),
      apiKey: apiKeyEnv && environment.requiredHeader(apiKeyEnv, ['engine', 'apiKeyEnv']),
      tls: await tlsOf(configuration),
      namespace,
      taskQueue,
      maxConcurrentRuns,
      onError,
    });
  } catch (error) {
    throw configuration.locate(asSettingFault(error, ['engine'], { tls: 'certificates' }));
  }
}
