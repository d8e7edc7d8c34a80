import { MAX_TIMER_MS } from '@tollgate/ports/internal';
import type { Authority, RuntimeOptions } from '@tollgate/runtime';
import type { Schema, ToolDefinition } from '@tollgate/toolset';
import { digestOf, ToolOverride } from '@tollgate/toolset/internal';
import { SessionId } from '@tollgate/types';
import type { Actor, Attributes, Effect } from '@tollgate/types';
import {
  ActorOption,
  AttributesOption,
  Name,
  OptionError,
  parseOption,
} from '@tollgate/types/internal';
import { z } from 'zod';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Overrides come before their tools.
type Definition = ToolDefinition<Schema & { readonly _type: any; readonly jsonSchema: unknown }>;

/** What the gate should know of a tool. One that nobody describes is `external`. */
export interface Override extends Partial<
  Pick<
    Definition,
    | 'risk'
    | 'recovery'
    | 'repeatable'
    | 'concurrency'
    | 'untrusted'
    | 'timeoutMs'
    | 'description'
    | 'footprint'
    | 'reconcile'
    | 'preview'
  >
> {
  readonly effect?: Exclude<Effect, 'interact' | 'delegate'>;
}

/** With no `journal`, the record is kept in SQLite, in the project's data folder. */
export interface GuardOptions extends RuntimeOptions {
  /** By tool name, or `*` for all. */
  readonly overrides?: Readonly<Record<string, Override>>;
  /** How long a call that needs a person is held, before the model is told. Defaults to 0. */
  readonly waitMs?: number;
}

/** Whose calls these are. */
export interface Scope {
  /** One conversation or task. Repeats, unknown outcomes and `last` are known within it. */
  readonly sessionId?: string;
  /** In place of `sessionId`. With neither, all calls with the same caller and attributes are one series. */
  readonly series?: string;
  readonly attributes?: Attributes;
  readonly authority?: Authority;
  readonly waitMs?: number;
  /** Asks for approvals through the framework's own prompt, and records the answers as this person's. */
  readonly prompt?: { readonly by: Actor; readonly selfApproval?: boolean };
}

/** A scope, or how to get one from what the framework gives each call. */
export type ScopeOption<Context> = Scope | ((context: Context) => Scope);

const callback = z.custom((value) => typeof value === 'function', 'must be a function').optional();
const waitMs = z.number().min(0).max(MAX_TIMER_MS).optional();

const OverrideShape = z.strictObject({
  ...ToolOverride.shape,
  footprint: callback,
  reconcile: callback,
  preview: callback,
} satisfies Record<keyof Override, z.ZodType>);

/** `createRuntime` checks the rest. */
export const OwnOptions = z.looseObject({
  overrides: z.record(z.string(), OverrideShape).optional(),
  waitMs,
});

const ScopeShape = z
  .strictObject({
    sessionId: SessionId.optional(),
    series: Name.optional(),
    attributes: AttributesOption.optional(),
    authority: z.looseObject({}).optional(),
    waitMs,
    prompt: z.strictObject({ by: ActorOption, selfApproval: z.boolean().optional() }).optional(),
  } satisfies Record<keyof Scope, z.ZodType>)
  .refine(({ sessionId, series }) => sessionId === undefined || series === undefined, {
    path: ['series'],
    error: 'takes the place of sessionId; give one of them',
  });

/** A misspelt `sessionId` would quietly put one user's calls with another's. */
export function checkScope(scope: Scope): Scope {
  // It has no keys, and would pass for an empty scope.
  if (scope instanceof Promise)
    throw new OptionError('options_invalid', ['scope'], 'must be given at once, not as a promise.');
  parseOption(ScopeShape, scope, 'options_invalid', []);
  const isPlaced = (scope.sessionId ?? scope.series) !== undefined;
  return isPlaced ? scope : { ...scope, series: 'guard' };
}

/** Checks a scope at once, or a function's at each call. */
export function scopeFrom<Context>(option: ScopeOption<Context>): (context: Context) => Scope {
  if (typeof option === 'function') return (context) => checkScope(option(context));
  const scope = checkScope(option);
  return () => scope;
}

/** The same for all the scopes whose calls share a session. */
export const placeOf = ({ sessionId, series, attributes = {}, authority }: Scope): string =>
  digestOf(sessionId ?? [series, attributes, authority?.tenant, authority?.caller]);
