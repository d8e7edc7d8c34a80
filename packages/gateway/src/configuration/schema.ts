import { MAX_LEASE_SECONDS, WorkspaceAccess } from '@tollgate/adapter-infra/internal';
import {
  anything,
  byName,
  count,
  flag,
  listOf,
  oneOf,
  retentionOf,
  section,
  text,
  variable,
  word,
} from '@tollgate/adapter-local/internal/config-file';
import { z } from 'zod';

const between = (min: number, max: number): z.ZodInt => {
  const problem = `must be from ${min} to ${max}.`;
  return count.min(min, problem).max(max, problem);
};

const filled = text.trim().min(1, 'must not be blank.');

/** A heading with nothing under it, as when its lines are commented out, counts as empty. */
const orEmpty = <Value>(schema: z.ZodType<Value>): z.ZodType<Value> =>
  z.preprocess((value) => value ?? {}, schema);

const Listen = section({
  host: filled.default('127.0.0.1'),
  port: between(0, 65_535).default(8790),
  tls: section({ certFile: filled, keyFile: filled }).optional(),
  trustedMeshHttp: flag.default(false),
});

const Caller = section({
  tokenEnv: variable,
  models: listOf(word).default([]),
  workspaces: orEmpty(byName(listOf(oneOf(WorkspaceAccess.options)))),
  conversations: listOf(
    word.refine((pattern) => /^[^*]*\*?$/.test(pattern), 'may have a * only at its end.'),
  ).default([]),
});

const Model = section({
  baseUrl: filled,
  name: filled.optional(),
  apiKeyEnv: variable.optional(),
  headersEnv: orEmpty(byName(variable)),
  parameters: orEmpty(anything),
  maxRetries: between(0, 10).default(2),
});

const Workspace = section({
  path: filled,
  denied: listOf(text).optional(),
  sandbox: oneOf(['bubblewrap', 'none']).optional(),
  commands: section({
    network: flag.optional(),
    env: byName(word).optional(),
    toolchains: listOf(filled).optional(),
    maxProcesses: count.optional(),
    maxMemoryMb: count.optional(),
    maxTmpMb: count.optional(),
  }).optional(),
});

/** The settings that take an unquoted `3.10` or `007` as text. */
export const TEXT_PLACES = [
  'callers.*.models.*',
  'callers.*.conversations.*',
  'workspaces.*.commands.env.*',
];

const Limits = section({
  maxLeaseSeconds: between(1, MAX_LEASE_SECONDS).default(MAX_LEASE_SECONDS),
  tokenSeconds: between(5, 3600).default(300),
  maxBodyBytes: between(2 ** 10, 2 ** 28).default(2 ** 26),
});

const Retention = retentionOf({
  delegations: 'From when a lease has run out. Its trace and context audit go with it.',
  conversations: "From a conversation's last message.",
  audit: 'From when an entry was written.',
});

export const Settings = section({
  listen: orEmpty(Listen),
  dataDir: filled.default('gateway-data'),
  workloads: orEmpty(byName(section({ tokenEnv: variable }))),
  callers: orEmpty(byName(Caller)),
  models: orEmpty(byName(Model)),
  workspaces: orEmpty(byName(Workspace)),
  limits: orEmpty(Limits),
  retention: Retention.nullish(),
});

/** What the gateway's file says, with its defaults. */
export type Settings = z.output<typeof Settings>;
export type CallerSettings = z.output<typeof Caller>;
export type ModelSettings = z.output<typeof Model>;
