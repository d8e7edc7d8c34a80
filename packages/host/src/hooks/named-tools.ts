// Which of the clients' tools a policy names, so that one file serves a hook and every other command.
import { likeliest, settingFault } from '@tollgate/adapter-local/internal/config-file';
import { defineEntry } from '@tollgate/toolset';
import type { CatalogEntry, Rule, Tool } from '@tollgate/toolset';
import { alternativesOf, globMatcher } from '@tollgate/toolset/internal';
import type { JsonObject } from '@tollgate/types';
import { z } from 'zod';
import type { Configuration } from '../configuration/load.ts';
import type { Settings } from '../configuration/schema.ts';
import { loadModules } from '../modules.ts';
import type { Surroundings } from '../options.ts';
import type { Description } from './built-ins.ts';
import { CLIENTS } from './clients.ts';
import { described } from './describe.ts';

/** `mcp__SERVER__TOOL`, or Gemini CLI's `mcp_SERVER_TOOL`, or a glob over such names. */
const CLIENTS_MCP_TOOL = /^mcp(__.+__.|_[^_].*_.|_.*\*)/;
const QUOTED_NAME = /(?<=['"])[\w-]+(?=['"])/g;

const BUILT_INS = Object.values(CLIENTS).flatMap(({ tools }) => Object.entries(tools));

const globsOf = ({ tool = [] }: Rule): string[] =>
  [tool].flat().flatMap((glob) => [glob, ...alternativesOf(glob)]);

/** Its examples and its conditions can name tools too, as in `last('Bash')`. */
const namesIn = (rule: Rule): string[] => [
  ...globsOf(rule),
  ...(rule.examples ?? [])
    .flatMap((example) => [example, ...(example.earlier ?? [])])
    .flatMap(({ tool }) => tool ?? []),
  ...([rule.when, ...Object.values(rule.let ?? {})].join().match(QUOTED_NAME) ?? []),
];

/** Enough of a tool to check rules against. Its arguments are closed, so a misspelt one is found. */
function entryOf(name: string, description: Description): CatalogEntry {
  const { effect, risk, repeatable, input, script, reads, writes, hosts } = description;
  const footprint = (args: unknown): { reads: string[]; writes: string[] } => {
    const named = (scheme: string, names?: Description['reads']): string[] =>
      names?.(args as JsonObject).map((one) => `${scheme}:${one}`) ?? [];
    if (script !== undefined) return { reads: ['*'], writes: ['*'] };
    return {
      reads: [...named('file', reads), ...named('host', hosts)],
      writes: named('file', writes),
    };
  };
  return defineEntry({
    ...{ name, description: '', effect, risk, repeatable },
    input: input ? z.strictObject(input) : z.looseObject({}),
    footprint: (script ?? reads ?? writes ?? hosts) === undefined ? undefined : footprint,
    commands: script === undefined ? undefined : async () => ({ commands: [] }),
  });
}

/** The clients' tools that rules name, where the name fits none of the runtime's `own`. */
export function namedClientTools(settings: Settings, own: readonly Tool[]): CatalogEntry[] {
  const ownNames = own.map(({ entry }) => entry.name);
  const foreign = (settings.policy ?? [])
    .flatMap(namesIn)
    .filter((glob) => glob !== '' && !ownNames.some(globMatcher(glob)));
  const isNamed = (name: string): boolean => foreign.some((glob) => globMatcher(glob)(name));
  const overridden = Object.keys(settings.hooks?.overrides ?? {});
  const isOverridden = (name: string): boolean =>
    overridden.some((glob) => glob !== '*' && globMatcher(glob)(name));
  const builtIns = BUILT_INS.filter(([name]) => isNamed(name));
  // Nothing lists the others, so each name or glob stands for the tools that it matches.
  const others = [
    ...overridden.filter(isNamed),
    ...foreign.filter((glob) => CLIENTS_MCP_TOOL.test(glob) || isOverridden(glob)),
  ].filter((name) => !builtIns.some(([builtIn]) => builtIn === name));
  return [...builtIns, ...[...new Set(others)].map((name) => [name, undefined] as const)].map(
    ([name, builtIn]) => entryOf(name, described(name, builtIn, settings)),
  );
}

/** Whether the other commands have a tool of that name. Only this makes a hook load the modules. */
async function isOwnTool(
  name: string,
  configuration: Configuration,
  surroundings: Surroundings,
): Promise<boolean> {
  if (name in (await import('@tollgate/tools')).builtinTools) return true;
  const modules = await loadModules(configuration, surroundings);
  return modules.some(({ tools }) => tools.some(({ entry }) => entry.name === name));
}

/** A hook cannot know all tools, but a rule for `bash` must not quietly leave `Bash` alone. */
export async function refuseNearMisses(
  configuration: Configuration,
  surroundings: Surroundings,
  used: string,
): Promise<void> {
  const { policy = [], hooks } = configuration.settings;
  const builtIns = BUILT_INS.map(([name]) => name);
  const known = [used, ...builtIns, ...Object.keys(hooks?.overrides ?? {})];
  for (const [index, rule] of policy.entries()) {
    const isUnknown = (glob: string): boolean =>
      /^[A-Za-z]+(_[A-Za-z]+)*$/.test(glob) && !known.includes(glob);
    for (const name of globsOf(rule).filter(isUnknown)) {
      const meant = CLIENTS_MCP_TOOL.test(name) ? undefined : likeliest(name, builtIns);
      if (meant === undefined || (await isOwnTool(name, configuration, surroundings))) continue;
      const problem = `"${name}" names no known tool; did you mean "${meant}"? If not, describe it under hooks.overrides.`;
      throw settingFault(['policy', index, 'tool'], problem);
    }
  }
}
