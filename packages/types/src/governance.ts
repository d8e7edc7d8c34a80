import { z } from 'zod';
import { LeaseId, RequestId } from './ids.ts';
import { Principal } from './invocation.ts';
import { json } from './json.ts';

/** What a tool can do. `write` changes the workspace; `external` changes the world outside it. */
export const Effect = z.enum([
  'read',
  'write',
  'execute',
  'network',
  'external',
  'interact',
  'delegate',
]);
export type Effect = z.infer<typeof Effect>;

/** How much harm a tool can do. A `critical` tool always needs a person. */
export const Risk = z.enum(['low', 'medium', 'high', 'critical']);
export type Risk = z.infer<typeof Risk>;

/** What a policy can say of a call, from the mildest to the strictest. */
export const Decision = z.enum(['allow', 'ask', 'deny']);
export type Decision = z.infer<typeof Decision>;

const resources = z.array(z.string()).readonly();

const Footprint = z.object({ reads: resources, writes: resources });
/** The resources that a call touches. `a/b` lies under `a`, and `*` is everything. */
export type Footprint = z.infer<typeof Footprint>;

const Command = z.array(z.string().nullable()).readonly();
/** A program and its arguments. `null` stands for words that are not known until it runs. */
export type Command = z.infer<typeof Command>;

export const CallFacts = z.object({
  tool: z.string(),
  effect: Effect,
  risk: Risk,
  agent: z.string(),
  /** As the handler will get them. */
  args: json,
  footprint: Footprint,
  /** For a script: all that it could run. What could not be read is the command `[null]`. */
  commands: z.array(Command).readonly().optional(),
  /** Why part of the script could not be read. */
  unanalysed: z.string().optional(),
  caller: z.string().optional(),
  tainted: z.boolean(),
});
/** All that a policy may know of a call. It is recorded, so that another policy can be replayed. */
export type CallFacts = z.infer<typeof CallFacts>;

const Quorum = z.object({ approvers: z.number(), role: z.string().optional() });
/** How many distinct people must approve, and the role that each must hold. */
export type Quorum = z.infer<typeof Quorum>;

export const Verdict = z.object({
  decision: Decision,
  /** The names of the rules that gave this decision. */
  rules: z.array(z.string()),
  policyDigest: z.string(),
  reason: z.string().optional(),
  /** For `ask`: every one of these must be met. */
  quorums: z.array(Quorum).optional(),
});
/** A policy's decision on one call, and its grounds. */
export type Verdict = z.infer<typeof Verdict>;

export const Approval = z.object({ by: Principal, at: z.number() });
/** One person's consent. */
export type Approval = z.infer<typeof Approval>;

export const Proposal = z.object({
  facts: CallFacts,
  verdict: Verdict,
  /** SHA-256 of the arguments in RFC 8785 form. */
  argsHash: z.string(),
  /** SHA-256 of the tool's definition. */
  toolDigest: z.string(),
});
/** Exactly what is to be done, and what the policy said of it. An approval is bound to all of it. */
export type Proposal = z.infer<typeof Proposal>;

export const CapabilityLease = z.object({
  id: LeaseId,
  holder: z.string(),
  tool: z.string(),
  argsHash: z.string(),
  grantedAt: z.number(),
  expiresAt: z.number(),
  grantedBy: z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('rule'), rule: z.string() }),
    z.object({ kind: z.literal('person'), approvers: z.array(Principal) }),
  ]),
});
/** The right to start one tool, with one set of arguments, once and soon. */
export type CapabilityLease = z.infer<typeof CapabilityLease>;

export const RejectionReason = z.enum([
  'tool_not_allowed',
  'tool_not_found',
  'schema_validation_failed',
  'capability_denied',
  'policy_denied',
  'approval_denied',
  'capability_lease_expired',
  'superseded',
]);
/** Why a call never started, in the order of the checks. */
export type RejectionReason = z.infer<typeof RejectionReason>;

export const Outcome = z.discriminatedUnion('status', [
  z.object({ status: z.literal('success'), output: z.string() }),
  z.object({
    status: z.literal('failure'),
    code: z.string(),
    error: z.string(),
    followUp: z.string().optional(),
  }),
  z.object({ status: z.literal('unknown'), reason: z.string() }),
]);
/** How a started call ended. */
export type Outcome = z.infer<typeof Outcome>;

export const Doubt = z.object({ requestId: RequestId, tool: z.string(), writes: resources });
/** An action that may or may not have happened. Until it is settled, calls like it ask a person. */
export type Doubt = z.infer<typeof Doubt>;

export const Inheritance = z.object({ tainted: z.boolean(), doubts: z.array(Doubt) });
/** The caution that passes between a session and its parent, children and branches. */
export type Inheritance = z.infer<typeof Inheritance>;
