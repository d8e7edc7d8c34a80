import type { DecisionReceipt } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { Outcome, Principal, Verdict } from '@tollgate/types/internal';
import { z } from 'zod';
import { ownSession, sessionNotFound } from '../access/tenancy.ts';
import { route } from '../http/route.ts';
import { Attributes, ById, list, pageOf, Paging, Speaker } from './shapes.ts';

const Invocation = z.object({
  tool: z.string(),
  args: z.unknown(),
  leaseId: z.string(),
  startedAt: z.number(),
  finishedAt: z.number().optional(),
  success: z.boolean().optional(),
  resultPreview: z.string().optional(),
  resultDigest: z.string().optional(),
});

const Answer = z.object({
  requestId: z.string(),
  kind: z.string(),
  by: Principal,
  at: z.number(),
  hadEffect: z.boolean(),
});

const Receipt = z
  .object({
    id: z.string(),
    sessionId: z.string(),
    turnId: z.string().optional(),
    tool: z.string(),
    effect: z.string().optional(),
    requestedArgs: z.unknown().optional(),
    attributes: Attributes.optional(),
    proposalId: z.string(),
    inputs: list(z.string()),
    governance: z.object({
      verdict: Verdict.optional(),
      caller: z.string().optional(),
      speakers: list(Speaker).optional(),
      approvers: list(Principal),
      answers: list(Answer).optional(),
      editedBy: Principal.optional(),
      deniedBy: Principal.optional(),
      settledBy: Principal.optional(),
      rejection: z.string().optional(),
    }),
    repeats: z.number(),
    retryOf: z.string().optional(),
    settleId: z.string().optional(),
    idempotencyKey: z.string().optional(),
    leaseIds: list(z.string()),
    invocations: list(Invocation),
    outcome: z.union([z.object({ status: z.literal('success'), summary: z.string() }), Outcome]),
    violation: z.string().optional(),
    lateResult: Outcome.optional(),
    observations: list(z.unknown()).optional(),
    artifacts: list(z.unknown()).optional(),
    childSessionId: z.string().optional(),
    childLastEventId: z.string().optional(),
  } satisfies Record<keyof DecisionReceipt, z.ZodType>)
  .meta({ id: 'Receipt' });

const Problem = z.object({
  code: z.string(),
  message: z.string(),
  sequence: z.number().optional(),
  eventId: z.string().optional(),
});

const Verification = z.object({
  ok: z.boolean(),
  problems: list(Problem),
  head: z.object({ sequence: z.number(), hash: z.string() }).optional(),
});

const EarlierHead = z
  .strictObject({ sequence: z.coerce.number().int().positive(), hash: z.string() })
  .partial()
  .refine(
    ({ sequence, hash }) => (sequence === undefined) === (hash === undefined),
    'Give both sequence and hash, or neither',
  );

const Export = z.object({
  format: z.string(),
  sessionId: z.string(),
  records: list(z.unknown()),
  inbox: list(z.unknown()),
});

/** What an auditor reads. */
export const proofRoutes = [
  route({
    method: 'get',
    path: '/v1/sessions/:id/receipts',
    access: ['audit'],
    summary: 'Who allowed each call, and what came of it',
    params: ById,
    query: Paging,
    responses: { 200: pageOf(Receipt) },
    async handler({ caller, params, query: { after, limit } }, { runtime }) {
      const { sessionId } = await ownSession(runtime, caller, params.id);
      const receipts = await runtime.receipts(sessionId);
      const start = receipts.findIndex(({ id }) => id === after) + 1;
      if (after !== undefined && start === 0) {
        throw new TollgateError('request_invalid', 'after: the session has no such receipt.');
      }
      const items = receipts.slice(start, start + limit);
      return { items, next: start + limit < receipts.length ? items.at(-1)?.id : undefined };
    },
  }),

  route({
    method: 'get',
    path: '/v1/sessions/:id/verify',
    access: ['audit'],
    summary: "Check a session's hashes and signatures, and that it still holds an earlier head",
    params: ById,
    query: EarlierHead,
    responses: { 200: Verification },
    async handler({ caller, params, query: { sequence, hash } }, { runtime }) {
      const { sessionId } = await ownSession(runtime, caller, params.id);
      const head = sequence !== undefined && hash !== undefined ? { sequence, hash } : undefined;
      const verification = await runtime.verify(sessionId, { head });
      const isEmpty = verification.problems.some(({ code }) => code === 'session_not_found');
      // To someone who holds a head, a session that has vanished is a finding.
      if (isEmpty && !head) throw sessionNotFound();
      return verification;
    },
  }),

  route({
    method: 'get',
    path: '/v1/sessions/:id/export',
    access: ['audit'],
    summary: 'A session as stored, to verify offline',
    params: ById,
    responses: { 200: Export },
    async handler({ caller, params }, { runtime }) {
      const { sessionId } = await ownSession(runtime, caller, params.id);
      return runtime.export(sessionId);
    },
  }),

  route({
    method: 'get',
    path: '/v1/keys',
    access: ['audit'],
    summary: 'The PEM public keys that verify exports',
    responses: { 200: z.object({ publicKeys: list(z.string()) }) },
    handler: async (_request, { runtime }) => ({ publicKeys: await runtime.publicKeys() }),
  }),
];
