import { MAX_TIMER_MS } from '@tollgate/ports/internal';
import { ToolOverride } from '@tollgate/toolset/internal';
import { z } from 'zod';
import type { McpOAuthSettings, McpServerSettings } from './servers.ts';

/** A schema for each key of an interface, and for no other. */
type KeysOf<Settings> = { [Key in keyof Required<Settings>]: z.ZodType<Settings[Key]> };

const milliseconds = z.number().positive().max(MAX_TIMER_MS);
const names = z.array(z.string());

/** YAML reads `8080` and `true` as a number and a boolean. */
const scalar = z.union([z.string(), z.number(), z.boolean()], 'must be text');

const OAuth = z
  .strictObject({
    grant: z.enum(['authorization_code', 'client_credentials']).optional(),
    issuer: z.string().min(1).optional(),
    clientId: scalar.optional(),
    clientSecret: scalar.optional(),
    privateKey: z.string().min(1).optional(),
    algorithm: z
      .string()
      .regex(/^(RS|PS|ES)(256|384|512)$/, 'must be such as RS256 or ES256')
      .optional(),
    clientMetadataUrl: z.string().optional(),
    scopes: z.union([z.string(), names], 'must be a list of scopes').optional(),
    callbackPort: z.int().min(1).max(65_535).optional(),
  } satisfies KeysOf<McpOAuthSettings>)
  .superRefine(({ grant, issuer, clientId, clientSecret, privateKey }, context) => {
    const proofs = [clientSecret, privateKey].filter((proof) => proof !== undefined).length;
    if (proofs === 2 || (proofs === 0 && grant === 'client_credentials')) {
      context.addIssue('needs either a "clientSecret" or a "privateKey"');
    } else if (proofs === 1 && (clientId === undefined || issuer === undefined)) {
      // Otherwise the MCP server would choose who is sent them.
      context.addIssue('needs the "clientId" and the "issuer" that its secret or key is for');
    }
  });

const ignored = z.unknown().optional();

/** Other clients' spellings of our keys, and their keys that mean nothing here. */
const OF_OTHER_CLIENTS = {
  serverUrl: z.string().optional(),
  httpUrl: z.string().optional(),
  enabled: z.boolean().optional(),
  tools: z
    .array(z.string(), 'must be a list of names; settings for tools go under "overrides"')
    .optional(),
  disabledTools: names.optional(),
  // Only the policy allows calls.
  alwaysAllow: ignored,
  autoApprove: ignored,
  trust: ignored,
  // Seconds in some clients, and milliseconds in others.
  timeout: ignored,
  description: ignored,
  name: ignored,
  source: ignored,
  transport: ignored,
  transportType: ignored,
};

const OUR_KEYS = {
  type: z
    .string()
    .regex(/^(stdio|local|remote|sse|(streamable[-_]?)?http)$/i, 'must be stdio, http or sse')
    .optional(),
  command: z.string().min(1, 'must name a program').optional(),
  args: z.array(scalar).optional(),
  env: z.record(z.string(), scalar).nullish(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  headers: z.record(z.string(), scalar).nullish(),
  oauth: OAuth.optional(),
  disabled: z.boolean().optional(),
  optional: z.boolean().optional(),
  includeTools: names.optional(),
  excludeTools: names.optional(),
  pin: z.boolean().optional(),
  trustAnnotations: z.boolean().optional(),
  overrides: z.record(z.string(), ToolOverride).optional(),
  notSecret: names.optional(),
  timeoutMs: milliseconds.optional(),
  startupTimeoutMs: milliseconds.optional(),
} satisfies KeysOf<McpServerSettings>;

const Server = z
  .strictObject({ ...OUR_KEYS, ...OF_OTHER_CLIENTS })
  .refine((server) => {
    const ways = [server.command, server.url, server.serverUrl, server.httpUrl];
    return isDisabled(server) || ways.filter((way) => way !== undefined).length === 1;
  }, 'needs either a "command" to start or a "url" to reach')
  .refine(
    ({ command, oauth }) => command === undefined || !oauth,
    'has "oauth", which is only for a server with a "url"',
  );

/** One server's settings, checked, in any client's spelling. */
export type WrittenSettings = z.infer<typeof Server>;

/** The `mcpServers` form. It checks and changes nothing, so what it outputs can be passed on. */
export const ServersForm = z.record(
  z.string().regex(/^[^\p{C}\p{Zl}\p{Zp}]{1,128}$/u),
  Server,
  'must map names, of 1 to 128 visible characters, to servers',
);

/** Whether a server is switched off, in either spelling. */
export function isDisabled(server: { disabled?: boolean; enabled?: boolean }): boolean {
  return server.disabled === true || server.enabled === false;
}
