import type { Capability } from '@tollgate/ports';
import { parseOption } from '@tollgate/types/internal';
import { Effect } from '@tollgate/types';
import type { Command, Footprint } from '@tollgate/types';
import { z } from 'zod';
import { EVERYTHING, namesIn, normalHost, segmentsOf } from '../schedule/resource.ts';

/** Whether one entry of a scope includes another. Any two entries are nested or disjoint. */
type Includes = (outer: string, inner: string) => boolean;

const LEADS_OUT = /^\/|(^|\/)\.\.(\/|$)/;

const includesName: Includes = (outer, inner) => outer === '*' || outer === inner;
const includesPath: Includes = (outer, inner) =>
  !LEADS_OUT.test(inner) && (outer === '.' || outer === inner || inner.startsWith(`${outer}/`));
const includesHost: Includes = (outer, inner) =>
  includesName(outer, inner) || (outer.startsWith('*.') && inner.endsWith(outer.slice(1)));

const INCLUDES = {
  tools: includesName,
  readPaths: includesPath,
  writePaths: includesPath,
  commands: includesName,
  hosts: includesHost,
} as const;

type Scope = keyof typeof INCLUDES;

/** Whether a scope includes a name. Paths must be resolved, and hosts in their normal form. */
export function allows(capability: Capability, scope: Scope, name: string): boolean {
  return capability[scope].some((outer) => INCLUDES[scope](outer, name));
}

/** Beside `*` or `.`, an entry such as `!secrets` would be a name, and would take nothing away. */
const Listed = z.string().refine((entry) => !entry.startsWith('!'), {
  error: 'cannot leave anything out; list what is allowed, or add a rule that denies',
});

const ScopePath = Listed.refine((path) => path !== '' && !LEADS_OUT.test(path), {
  error: 'must be a path inside the workspace, such as "src" or "."',
})
  .refine((path) => !path.includes('*'), { error: 'must name a file or folder; "." is everything' })
  .transform((path) => segmentsOf(`file:${path}`).slice(1).join('/') || '.');

const ScopeHost = z
  .string()
  .regex(
    /^(\*|(\*\.)?[\w.-]+|\[[\da-f:]+\])$/i,
    'must be a host name, such as "example.com" or "*.example.com", with no scheme or port',
  )
  .transform(normalHost);

const CapabilityOption = z.strictObject({
  tools: z.array(Listed).default(['*']),
  effects: z.array(Effect).default(Effect.options),
  readPaths: z.array(ScopePath).default(['.']),
  writePaths: z.array(ScopePath).default(['.']),
  commands: z.array(Listed).default(['*']),
  hosts: z.array(ScopeHost).default(['*']),
  maxCalls: z.int().nonnegative().default(Number.MAX_SAFE_INTEGER),
  expiresAt: z.number().default(Number.MAX_SAFE_INTEGER),
  delegable: z.boolean().default(true),
});

/** A capability from an option that stands at `place`. What it leaves out is not restricted. */
export function defineCapability(
  option: Partial<Capability> = {},
  place: readonly PropertyKey[] = ['capabilities'],
): Capability {
  return narrow(parseOption(CapabilityOption, option, 'capability_invalid', place), {});
}

const NOTHING: readonly string[] = Object.freeze([]);

/** The intersection: it allows exactly what both allow. */
export function narrow(parent: Capability, child: Partial<Capability>): Capability {
  const intersect = (scope: Scope): readonly string[] => {
    const left = parent[scope];
    const right = child[scope] ?? left;
    if (right.length === 0) return NOTHING;
    const within = (names: readonly string[], others: readonly string[]): string[] =>
      names.filter((name) => others.some((outer) => INCLUDES[scope](outer, name)));
    return Object.freeze([...new Set([...within(left, right), ...within(right, left)])]);
  };
  return Object.freeze({
    tools: intersect('tools'),
    effects: Object.freeze(
      parent.effects.filter((effect) => child.effects?.includes(effect) ?? true),
    ),
    readPaths: intersect('readPaths'),
    writePaths: intersect('writePaths'),
    commands: intersect('commands'),
    hosts: intersect('hosts'),
    maxCalls: Math.min(parent.maxCalls, child.maxCalls ?? Infinity),
    expiresAt: Math.min(parent.expiresAt, child.expiresAt ?? Infinity),
    delegable: parent.delegable && (child.delegable ?? true),
  });
}

/** Whether any call with this effect could pass. */
export function grantsEffect(capability: Capability, effect: Effect): boolean {
  if (!capability.effects.includes(effect)) return false;
  if (effect === 'write') return capability.writePaths.length > 0;
  if (effect === 'execute') return capability.commands.length > 0;
  if (effect === 'network') return capability.hosts.length > 0;
  return effect !== 'delegate' || capability.delegable;
}

/** What a call would do that a capability does not allow, if anything. */
export function excess(
  capability: Capability,
  effect: Effect,
  { reads, writes }: Footprint,
  commands: readonly Command[] = [],
): string | undefined {
  if (!grantsEffect(capability, effect)) return `use tools with the effect "${effect}"`;
  const all = [...reads, ...writes];
  const programs = commands.map(([program]) => program ?? 'a command that cannot be read');
  const uses = [
    ['read', 'readPaths', namesIn('file', reads)],
    ['write', 'writePaths', namesIn('file', writes)],
    ['run', 'commands', [...namesIn('command', all), ...programs]],
    ['reach', 'hosts', namesIn('host', all)],
  ] as const;
  for (const [verb, scope, names] of uses) {
    const refused = names.find((name) => !allows(capability, scope, name));
    if (refused === undefined) continue;
    return `${verb} ${refused} (it may ${verb}: ${capability[scope].join(', ') || 'nothing'})`;
  }
  return undefined;
}

/** What one call may do: the agent's capability, narrowed to the call's effect and footprint. */
export function capabilityOfCall(
  capability: Capability,
  tool: string,
  effect: Effect,
  { reads, writes }: Footprint,
): Capability {
  const all = [...reads, ...writes];
  const changesFiles = effect === 'write' || effect === 'execute';
  const reachesOut = effect === 'network' || effect === 'external' || effect === 'execute';
  const readsAnyFile = all.includes(EVERYTHING) && (changesFiles || effect === 'read');
  const commands = namesIn('command', all);
  const declared = (
    resources: readonly string[],
    scheme: 'file' | 'host',
    any: string,
  ): string[] => (resources.includes(EVERYTHING) ? [any] : namesIn(scheme, resources));
  return narrow(capability, {
    tools: [tool],
    effects: [effect],
    readPaths: readsAnyFile ? ['.'] : namesIn('file', all),
    writePaths: changesFiles ? declared(writes, 'file', '.') : [],
    commands: effect !== 'execute' ? [] : commands.length > 0 ? commands : ['*'],
    hosts: reachesOut && capability.effects.includes('network') ? declared(all, 'host', '*') : [],
    delegable: effect === 'delegate',
  });
}
