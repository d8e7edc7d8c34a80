import { Credential } from '@tollgate/types';
import {
  isJsonObject,
  namesSecret,
  secretsInEnvironment,
  secretsInSettings,
  secretsNamedBy,
} from '@tollgate/types/internal';
import type { Settings } from './configuration/schema.ts';
import type { Surroundings } from './options.ts';

const membersOf = (value: unknown): Record<string, unknown> => (isJsonObject(value) ? value : {});

/** `--api-key VALUE`, `--token=VALUE` or `?key=VALUE`, where the value is long and has a digit. */
const NAMED_VALUE = /(?<![\w-])(--[\w-]+(?= )|[\w-]+(?==))[ =](?=[^\s&]*\d)([\w.~%+/=-]{12,})/g;

/** The secrets that are written straight into a server's arguments or address. */
function writtenInto({
  args,
  url,
  serverUrl,
  httpUrl,
}: Record<string, unknown>): [string, string][] {
  const text = [args, url, serverUrl, httpUrl].flat().join(' ');
  return [...text.matchAll(NAMED_VALUE)].flatMap(([, name = '', value = '']) =>
    namesSecret(name) ? [[name, value]] : [],
  );
}

/** What a server is given. The adapter checks these settings, so here they may be anything. */
function givenTo(server: unknown): Record<string, unknown> {
  const { env, headers, notSecret, ...rest } = membersOf(server);
  const open = [notSecret].flat().map((name) => String(name).toLowerCase());
  const inTexts = JSON.stringify(rest).match(/\$\{[^}]*\}/g) ?? [];
  const { clientSecret = '', privateKey = '' } = membersOf(rest.oauth);
  const all = [
    ...inTexts.map(
      (reference) => [/(?:env:)?(\w+)/.exec(reference)?.[1] ?? '', reference] as const,
    ),
    ...writtenInto(rest),
    // Last, since a reference to one of the server's own variables stands for this value.
    ...Object.entries({ ...membersOf(env), ...membersOf(headers), clientSecret, privateKey }),
  ];
  return Object.fromEntries(all.filter(([name]) => !open.includes(name.toLowerCase())));
}

/** Every secret that the settings or the environment hold, for whichever tool may come to print it. */
export function configuredSecrets(settings: Settings, env: Surroundings['env']): Credential[] {
  const { commands, server, mcpServers = {} } = settings;
  const written = [
    commands?.env ?? {},
    ...[server?.webhook, server?.checkpoints?.webhook].map((one) => ({ url: one?.url ?? '' })),
    ...Object.values(mcpServers).map(givenTo),
  ];
  return [
    ...secretsInEnvironment(env),
    ...secretsNamedBy({ ...settings, mcpServers: undefined }, env),
    ...written.flatMap((values) => secretsInSettings(values, env)),
  ].map((secret) => new Credential(secret));
}
