import type { Runtime } from '@tollgate/runtime';
import { isRefusedJournal } from '@tollgate/types/internal';
import { WaitingRequest } from '@tollgate/types/internal/shapes';
import type { Logger } from 'pino';
import { z } from 'zod';
import { actorOf, approverOf } from '../access/caller.ts';
import { isAutomation, reachedSession } from '../access/tenancy.ts';
import { sessionAsking, sessionsAsking } from '../executions/request.ts';
import { route } from '../http/route.ts';
import { AnyJson, ById, pageOf, Paging, Stored } from './shapes.ts';

const Listed = WaitingRequest.extend({
  automationRunId: z.string().optional().describe("If it is an automation's: the run."),
});

/** One session that fails to verify does not hide the others' requests. */
function openIn(runtime: Runtime, sessionId: string, log: Logger): Promise<WaitingRequest[]> {
  return runtime.waiting(sessionId).catch((error: unknown) => {
    if (!isRefusedJournal(error)) throw error;
    log.error({ code: error.code, sessionId }, error.message);
    return [];
  });
}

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
    async handler({ caller, query, exchange }, { runtime }) {
      const page = await sessionsAsking(runtime, caller, query);
      const items: z.infer<typeof Listed>[] = [];
      for (const { sessionId } of page.items) {
        const open = await openIn(runtime, sessionId, exchange.log);
        const session = await reachedSession(runtime, caller, sessionId);
        if (!session) continue;
        const automationRunId = isAutomation(session) ? sessionId : undefined;
        items.push(...open.map((request) => ({ ...request, automationRunId })));
      }
      return { items, next: page.next };
    },
  }),

  route({
    method: 'post',
    path: '/v1/requests/:id/approve',
    ...ANSWERING,
    summary: 'Approve a call, or the same call with other `args`',
    body: z.strictObject({ args: z.record(z.string(), AnyJson).optional() }),
    async handler({ caller, params, body }, { runtime, executions }) {
      const { rootId } = await sessionAsking(runtime, caller, params.id);
      await runtime.approve(params.id, { ...body, ...approverOf(caller) });
      await executions.answered('approve', rootId);
      return {};
    },
  }),

  route({
    method: 'post',
    path: '/v1/requests/:id/deny',
    ...ANSWERING,
    summary: 'Deny a call that has not started',
    body: z.strictObject({ reason: z.string().optional() }),
    async handler({ caller, params, body }, { runtime, executions }) {
      const { rootId } = await sessionAsking(runtime, caller, params.id);
      await runtime.deny(params.id, { ...body, by: actorOf(caller) });
      await executions.answered('deny', rootId);
      return {};
    },
  }),

  route({
    method: 'post',
    path: '/v1/requests/:id/answer',
    ...ANSWERING,
    summary: 'Answer a question',
    body: z.strictObject({ value: AnyJson }),
    async handler({ caller, params, body }, { runtime, executions }) {
      const { rootId } = await sessionAsking(runtime, caller, params.id);
      await runtime.answer(params.id, { ...body, by: actorOf(caller) });
      await executions.answered('reply', rootId);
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
    async handler({ caller, params, body }, { runtime, executions }) {
      const { rootId } = await sessionAsking(runtime, caller, params.id);
      await runtime.settle(params.id, { ...body, ...approverOf(caller) });
      await executions.answered('settle', rootId);
      return {};
    },
  }),
];
