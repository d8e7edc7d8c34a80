import { openRequests } from '@tollgate/host/internal/callers';
import { WaitingRequest } from '@tollgate/types/internal/shapes';
import { z } from 'zod';
import { route } from '../http/route.ts';
import { AnyJson, ById, pageOf, Paging, Stored } from './shapes.ts';

const Listed = WaitingRequest.extend({
  automationRunId: z.string().optional().describe("If it is an automation's: the run."),
});

/** A body never says who answers: that is always the authenticated caller. */
const ANSWERING = { access: ['approve'], params: ById, responses: { 202: Stored } } as const;

/** The inbox: approvals, questions and unknown outcomes. */
export const requestRoutes = [
  route({
    method: 'get',
    path: '/v1/requests',
    access: ['approve'],
    summary: 'The open requests of up to `limit` sessions',
    query: Paging,
    responses: { 200: pageOf(Listed) },
    handler: ({ caller, query, exchange }, services) =>
      openRequests(services, caller, query, ({ code, message }, sessionId) =>
        exchange.log.error({ code, sessionId }, message),
      ),
  }),

  route({
    method: 'post',
    path: '/v1/requests/:id/approve',
    ...ANSWERING,
    summary: 'Approve a call, or the same call with other `args`',
    body: z.strictObject({ args: z.record(z.string(), AnyJson).optional() }),
    async handler({ caller, params, body }, { executions }) {
      await executions.approve(caller, params.id, body);
      return {};
    },
  }),

  route({
    method: 'post',
    path: '/v1/requests/:id/deny',
    ...ANSWERING,
    summary: 'Deny a call that has not started',
    body: z.strictObject({ reason: z.string().optional() }),
    async handler({ caller, params, body }, { executions }) {
      await executions.deny(caller, params.id, body);
      return {};
    },
  }),

  route({
    method: 'post',
    path: '/v1/requests/:id/answer',
    ...ANSWERING,
    summary: 'Answer a question',
    body: z.strictObject({ value: AnyJson }),
    async handler({ caller, params, body }, { executions }) {
      await executions.answer(caller, params.id, body);
      return {};
    },
  }),

  route({
    method: 'post',
    path: '/v1/requests/:id/settle',
    ...ANSWERING,
    summary: "Say what became of an unknown outcome, or of a receipt's `settleId`",
    body: z.strictObject({
      outcome: z.enum(['happened', 'not_happened']),
      result: z.string().optional(),
    }),
    async handler({ caller, params, body }, { executions }) {
      await executions.settle(caller, params.id, body);
      return {};
    },
  }),
];
