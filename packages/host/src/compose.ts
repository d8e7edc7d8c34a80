import { createRuntime } from '@tollgate/runtime';
import type { Rule, Runtime, RuntimeOptions, Tool } from '@tollgate/runtime';
import { builtinTools } from '@tollgate/tools';
import { OptionError, TollgateError } from '@tollgate/types';
import type { Configuration } from './configuration/load.ts';
import { settingFault } from './configuration/schema.ts';
import type { ModelSettings, Settings } from './configuration/schema.ts';
import { unknownName } from './configuration/suggest.ts';
import { createModel } from './model.ts';
import type { HostOptions } from './options.ts';
import { originOf } from './secrets.ts';
import type { Secrets } from './secrets.ts';

type Flags = Pick<HostOptions, 'baseUrl' | 'model' | 'allow'>;

const TOOLS: ReadonlyMap<string, Tool> = new Map(Object.entries(builtinTools));

/** Tools that reach past the workspace must be asked for by name. */
const DEFAULT_TOOLS = [...TOOLS.values()].filter(({ entry }) =>
  ['read', 'write', 'interact'].includes(entry.effect),
);

function toolsNamed(names: readonly string[], place: readonly string[]): Tool[] {
  const tools = names.map((name, index) => {
    const tool = TOOLS.get(name);
    if (tool) return tool;
    const problem =
      name === 'delegate'
        ? 'remove it; "delegate" is added when there are agents.'
        : unknownName('tool', name, [...TOOLS.keys()]);
    throw settingFault([...place, 'tools', index], problem);
  });
  return [...new Set(tools)];
}

/** The main model, as the flags leave it. The file's secrets do not follow it to another server. */
export function mainModel({ model = {} }: Settings, flags: Flags): ModelSettings | undefined {
  const { baseUrl = model.baseUrl, model: name = model.name } = flags;
  if (baseUrl === undefined || name === undefined) return undefined;
  const isMoved = model.baseUrl !== undefined && originOf(baseUrl) !== originOf(model.baseUrl);
  const withheld = isMoved ? { apiKeyEnv: undefined, headersEnv: undefined } : {};
  return { ...model, ...withheld, baseUrl, name };
}

/** In one order, because the policy's digest covers them and approvals are bound to it. */
const allowed = ({ allow = [] }: Flags): string[] => [...new Set(allow)].sort();

async function optionsOf(
  settings: Settings,
  flags: Flags,
  secrets: Secrets,
): Promise<RuntimeOptions> {
  const agents = [];
  for (const [name, agent] of Object.entries(settings.agents ?? {})) {
    const place = ['agents', name];
    const model = agent.model && (await createModel(agent.model, [...place, 'model'], secrets));
    const tools = agent.tools && toolsNamed(agent.tools, place);
    agents.push([name, { ...agent, model, tools }] as const);
  }
  const { instructions, capabilities, limits, toolCalling, defaultDecision, prices } = settings;
  const model = mainModel(settings, flags);
  const allowRules = allowed(flags).map((tool): Rule => ({
    name: `--allow ${tool}`,
    tool,
    decision: 'allow',
  }));
  return {
    model: model && (await createModel(model, ['model'], secrets)),
    tools: settings.tools ? toolsNamed(settings.tools, []) : DEFAULT_TOOLS,
    policy: [...(settings.policy ?? []), ...allowRules],
    agents: Object.fromEntries(agents),
    instructions,
    capabilities,
    limits,
    toolCalling,
    defaultDecision,
    prices,
  };
}

/** The flag that gave the option at `path`, if it did not come from the file. */
function flagAt(
  [key, member]: readonly PropertyKey[],
  { policy = [] }: Settings,
  flags: Flags,
): string | undefined {
  if (key === 'policy') return Number(member) >= policy.length ? '--allow' : undefined;
  if (key !== 'model') return undefined;
  if (member === 'baseUrl' && flags.baseUrl !== undefined) return '--base-url';
  return member === 'name' && flags.model !== undefined ? '--model' : undefined;
}

/** Makes the runtime that a file and flags describe. A fault names its line, or its flag. */
export async function compose(
  configuration: Configuration,
  flags: Flags,
  secrets: Secrets,
  ports: Pick<RuntimeOptions, 'journal' | 'workspace'> = {},
): Promise<Runtime> {
  const { settings } = configuration;
  try {
    return createRuntime({ ...(await optionsOf(settings, flags, secrets)), ...ports });
  } catch (error) {
    await ports.journal?.close();
    const flag = error instanceof OptionError && flagAt(error.path, settings, flags);
    if (!flag) throw configuration.locate(error);
    throw new TollgateError('configuration_invalid', error.message.replace(/^\S+:/, `${flag}:`));
  }
}
