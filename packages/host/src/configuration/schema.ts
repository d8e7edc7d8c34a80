import type { Capability } from '@tollgate/ports';
import type { Limits, RuntimeOptions } from '@tollgate/runtime';
import type { Rule, RuleExample } from '@tollgate/toolset';
import { OptionError } from '@tollgate/types';
import type { JsonObject } from '@tollgate/types';
import { z } from 'zod';
import { unknownName } from './suggest.ts';

const SECRET_KEYS: Partial<Record<string, string>> = {
  apikey: 'apiKeyEnv',
  headers: 'headersEnv',
};

function unknownKey(key: string, known: readonly string[]): string {
  const instead = SECRET_KEYS[key.toLowerCase().replace(/[_-]/g, '')];
  return instead && known.includes(instead)
    ? `keep secrets out of this file; name an environment variable under "${instead}".`
    : unknownName('key', key, known);
}

function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === 'unrecognized_keys'
        ? unknownKey(issue.keys[0] ?? '', known)
        : `must hold keys and their values (${known.join(', ')}).`,
  });
}

/** A value that the runtime or an adapter checks, so that each rule stands in one place. */
const passed = z.unknown().optional();

/** A section of such values. Its keys are listed here to suggest from, and must match its type. */
const sectionOf = <Value>(shape: Record<keyof Value, z.ZodType>): z.ZodType<Value> =>
  section(shape) as z.ZodType as z.ZodType<Value>;

const text = z.string('must be text; put it in quotes.');
const listOf = <Item>(item: z.ZodType<Item>): z.ZodType<Item[]> =>
  z.array(item, 'must be a list: start each item with "- ", or write [one, two].');
const byName = <Item>(item: z.ZodType<Item>): z.ZodType<Record<string, Item>> =>
  z.record(z.string(), item, 'must map names to their settings.');

/** A heading with nothing under it, as when its lines are commented out, counts as absent. */
const mayBeEmpty = <Value>(schema: z.ZodType<Value>): z.ZodOptional<z.ZodType<Value | undefined>> =>
  schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();

// Capitals only, so that a key pasted here by mistake is not taken for a name and printed.
const variable = text.regex(
  /^[A-Z_][A-Z\d_]*$/,
  'must be the name of an environment variable, in capitals, such as OPENAI_API_KEY.',
);

/** How to reach a model. The main one may get its address and name from the command line. */
export interface ModelSettings {
  readonly baseUrl?: string;
  readonly name?: string;
  readonly apiKeyEnv?: string;
  readonly headersEnv?: Readonly<Record<string, string>>;
  readonly parameters?: JsonObject;
  readonly maxRetries?: number;
  readonly requestTimeoutMs?: number;
  readonly inactivityTimeoutMs?: number;
  readonly maxResponseBytes?: number;
  readonly fallback?: ModelSettings;
}

const Model: z.ZodType<ModelSettings> = sectionOf<ModelSettings>({
  baseUrl: text.optional(),
  name: text.optional(),
  apiKeyEnv: variable.optional(),
  headersEnv: byName(variable).optional(),
  parameters: passed,
  maxRetries: passed,
  requestTimeoutMs: passed,
  inactivityTimeoutMs: passed,
  maxResponseBytes: passed,
  fallback: z.lazy(() => Model).optional(),
});

const Example = sectionOf<RuleExample>({
  matches: passed,
  tool: passed,
  args: passed,
  caller: passed,
  tainted: passed,
});

const PolicyRule = sectionOf<Rule>({
  tool: passed,
  effect: passed,
  agent: passed,
  risk: passed,
  when: passed,
  decision: passed,
  name: passed,
  reason: passed,
  approvers: passed,
  role: passed,
  examples: listOf(Example).optional(),
});

const Capabilities = sectionOf<Partial<Capability>>({
  tools: passed,
  effects: passed,
  readPaths: passed,
  writePaths: passed,
  commands: passed,
  hosts: passed,
  maxCalls: passed,
  expiresAt: passed,
  delegable: passed,
});

const AgentLimits = sectionOf<Limits>({
  maxSteps: passed,
  maxToolCalls: passed,
  maxTokens: passed,
  maxCost: passed,
  maxDurationMs: passed,
  maxDelegationDepth: passed,
  maxParallelCalls: passed,
  contextWindowTokens: passed,
});

const Price = sectionOf<NonNullable<RuntimeOptions['prices']>[string]>({
  inputPerMillion: passed,
  outputPerMillion: passed,
  cacheReadPerMillion: passed,
  cacheWritePerMillion: passed,
});

const agentKeys = {
  model: mayBeEmpty(Model),
  instructions: mayBeEmpty(text),
  tools: listOf(text).optional(),
  capabilities: mayBeEmpty(Capabilities),
  limits: mayBeEmpty(AgentLimits),
  toolCalling: z.enum(['native', 'extract'], 'must be native or extract.').optional(),
};

const Settings = section({
  ...agentKeys,
  workspace: text.min(1, 'must name a folder.').optional(),
  policy: mayBeEmpty(listOf(PolicyRule)),
  defaultDecision: z.enum(['allow', 'ask', 'deny'], 'must be allow, ask or deny.').optional(),
  prices: mayBeEmpty(byName(Price)),
  agents: mayBeEmpty(byName(section({ ...agentKeys, description: text.optional() }))),
});

/** What a configuration file says. */
export type Settings = z.infer<typeof Settings>;

export const settingFault = (path: readonly PropertyKey[], problem: string): OptionError =>
  new OptionError('configuration_invalid', path, problem);

/** Checks a file's keys and shapes, or throws the first fault with its place. */
export function parseSettings(value: unknown): Settings {
  const { data, error } = Settings.safeParse(value ?? {});
  if (data) return data;
  // A misspelt key can be the cause of other faults, so it is named first.
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0];
  const key = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [];
  const path = [...(issue?.path ?? []), ...key];
  throw settingFault(path, `${path.length === 0 ? 'the file ' : ''}${issue?.message ?? ''}`);
}
