import { z } from 'zod';
import * as body from './bodies.ts';
import { Audience } from './rights.ts';

/** The headers of the protocol, besides `authorization`. */
export const HEADERS = {
  /** The caller's bearer. Only the request that establishes a lease has it. */
  caller: 'x-caller-authorization',
  requestId: 'x-request-id',
  /** The deadline, as milliseconds from now, so that the two clocks need not agree. */
  timeoutMs: 'x-request-timeout-ms',
  /** On a reply with a lease: the clock that its expiry is on. A repeat's body stays the same. */
  gatewayTimeMs: 'x-gateway-time-ms',
  idempotencyKey: 'idempotency-key',
} as const;

/** One route of the gateway. */
export interface Route<Request extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  readonly method: 'GET' | 'POST';
  /** `{leaseId}` is its only variable. */
  readonly path: string;
  /** What `authorization` holds: nothing, the workload's credential, or a token for an audience. */
  readonly access: 'public' | 'workload' | Audience;
  /** A `read` changes nothing. It and an `idempotent` call may be sent again; a `once` never is. */
  readonly effect: 'read' | 'idempotent' | 'once';
  readonly request: Request;
  readonly reply: Reply;
}

const routesFor =
  (access: Route['access'], method: Route['method'] = 'POST') =>
  <Request extends z.ZodType, Reply extends z.ZodType>(
    path: string,
    effect: Route['effect'],
    request: Request,
    reply: Reply,
  ): Route<Request, Reply> => ({ method, path, access, effect, request, reply });

const open = routesFor('public', 'GET');
const workload = routesFor('workload');
const model = routesFor('agent-model-infra');
const context = routesFor('agent-context-infra');
const trace = routesFor('agent-trace-infra');
const workspace = routesFor('workspace');

const DELEGATIONS = '/v1/gateway/execution-delegations';
const { Nothing } = body;
const Health = z.object({ status: z.enum(['ok', 'not_ready']) });
const Discovery = z.object({
  service: z.string(),
  protocolVersion: z.int(),
  audiences: z.array(z.string()),
  routes: z.record(z.string(), z.string()),
});

/** The whole protocol. The client and the gateway are both made from this table. */
export const ROUTES = {
  live: open('/health/live', 'read', z.undefined(), Health),
  ready: open('/health/ready', 'read', z.undefined(), Health),
  discovery: open('/.well-known/agent-infra', 'read', z.undefined(), Discovery),

  establish: workload(DELEGATIONS, 'idempotent', body.Establishment, body.Lease),
  renew: workload(
    `${DELEGATIONS}/{leaseId}:renew`,
    'idempotent',
    body.LeaseTerms.extend({ expectedRevision: z.int().min(1) }),
    body.Lease,
  ),
  revoke: workload(`${DELEGATIONS}/{leaseId}:revoke`, 'idempotent', body.OfExecution, Nothing),
  // A read, so a token that could not be had never puts in doubt the call that needed it.
  mint: workload(
    `${DELEGATIONS}/{leaseId}/credentials:mint`,
    'read',
    body.OfExecution.extend({ audience: Audience }),
    body.Minted,
  ),

  // Its reply is a stream of server-sent events.
  chat: model('/v1/model/chat/completions', 'once', body.ChatRequest, z.unknown()),

  appendMessages: context('/v1/context/messages/batch', 'idempotent', body.Batch, Nothing),
  recentMessages: context('/v1/context/messages/recent', 'read', body.PageRequest, body.Page),
  snapshot: context('/v1/context/audit/snapshots', 'idempotent', body.Snapshot, Nothing),
  derivation: context('/v1/context/audit/derivations', 'idempotent', body.Derivation, Nothing),
  modelInvocation: context(
    '/v1/context/audit/model-invocations',
    'idempotent',
    body.Invocation,
    Nothing,
  ),

  appendSpans: trace('/v1/trace/spans', 'once', body.Spans, Nothing),

  describe: workspace('/v1/workspace/describe', 'read', body.OfWorkspace, body.OfWorkspace),
  resolve: workspace('/v1/workspace/resolve', 'read', body.AtPath, z.object({ path: z.string() })),
  runsUnsandboxed: workspace(
    '/v1/workspace/runs-unsandboxed',
    'read',
    body.AtPath,
    z.object({ runsUnsandboxed: z.boolean() }),
  ),
  read: workspace(
    '/v1/workspace/read',
    'read',
    body.Range,
    z.object({ base64: z.base64(), sizeBytes: z.int().min(0) }),
  ),
  list: workspace('/v1/workspace/list', 'read', body.Extent, body.Listing),
  write: workspace(
    '/v1/workspace/write',
    'once',
    body.AtPath.extend({ base64: z.base64(), replaces: z.hex().length(64).nullish() }),
    z.object({ sizeBytes: z.int().min(0) }),
  ),
  execute: workspace('/v1/workspace/execute', 'once', body.Command, body.CommandResult),
};
