import type { Runtime, WaitingRequest } from '@tollgate/runtime';
import { isRefusedJournal } from '@tollgate/types/internal';
import type { Answer } from '@tollgate/types/internal';
import type { FastifyBaseLogger } from 'fastify';
import { z } from 'zod';
import { actorOf, approverOf } from '../access/caller.ts';
import type { Caller } from '../access/caller.ts';
import { isAutomation, reachedSession } from '../access/tenancy.ts';
import { sessionAsking, sessionsAsking } from '../executions/request.ts';
import type { Routes } from './routes.ts';
import { AnyJson, ById, OpenRequest, pageOf, Paging, Stored } from './shapes.ts';

const Listed = OpenRequest.extend({
  automationRunId: z.string().optional().describe("If it is an automation's: the run."),
});

/** One session that fails to verify does not hide the others' requests. */
function openIn(
  runtime: Runtime,
  sessionId: string,
  log: FastifyBaseLogger,
): Promise<WaitingRequest[]> {
  return runtime.waiting(sessionId).catch((error: unknown) => {
    if (!isRefusedJournal(error)) throw error;
    log.error({ code: error.code, sessionId }, error.message);
    return [];
  });
}

/** The inbox: approvals, questions and unknown outcomes. */
export const requestRoutes: Routes = (app, { runtime, executions }) => {
  app.get('/v1/requests', {
    config: { access: ['approve'] },
    schema: {
      summary: 'The open requests of up to `limit` sessions',
      querystring: Paging,
      response: { 200: pageOf(Listed) },
    },
    async handler({ caller, query, log }) {
      const page = await sessionsAsking(runtime, caller, query);
      const items: z.infer<typeof Listed>[] = [];
      for (const { sessionId } of page.items) {
        const open = await openIn(runtime, sessionId, log);
        const session = await reachedSession(runtime, caller, sessionId);
        if (!session) continue;
        const automationRunId = isAutomation(session) ? sessionId : undefined;
        items.push(...open.map((request) => ({ ...request, automationRunId })));
      }
      return { items, next: page.next };
    },
  });

  /** The body never says who answers: that is always the authenticated caller. */
  function answerRoute<Body>(
    verb: string,
    kind: Answer['kind'],
    schema: { readonly summary: string; readonly body: z.ZodType<Body> },
    send: (id: string, body: Body, caller: Caller) => Promise<void>,
  ): void {
    app.post(`/v1/requests/:id/${verb}`, {
      config: { access: ['approve'] },
      schema: { ...schema, params: ById, response: { 202: Stored } },
      async handler({ caller, params, body }, reply) {
        const { rootId } = await sessionAsking(runtime, caller, params.id);
        await send(params.id, body as Body, caller);
        await executions.answered(kind, rootId);
        return reply.status(202).send({});
      },
    });
  }

  const approval = z.strictObject({ args: z.record(z.string(), AnyJson).optional() });
  answerRoute(
    'approve',
    'approve',
    { summary: 'Approve a call, or the same call with other `args`', body: approval },
    (id, body, caller) => runtime.approve(id, { ...body, ...approverOf(caller) }),
  );

  const denial = z.strictObject({ reason: z.string().optional() });
  answerRoute(
    'deny',
    'deny',
    { summary: 'Deny a call that has not started', body: denial },
    (id, body, caller) => runtime.deny(id, { ...body, by: actorOf(caller) }),
  );

  const reply = z.strictObject({ value: AnyJson });
  answerRoute(
    'answer',
    'reply',
    { summary: 'Answer a question', body: reply },
    (id, body, caller) => runtime.answer(id, { ...body, by: actorOf(caller) }),
  );

  const settlement = z.strictObject({
    outcome: z.enum(['happened', 'not_happened']),
    result: z.string().optional(),
  });
  answerRoute(
    'settle',
    'settle',
    {
      summary: "Say what became of an unknown outcome, or of a receipt's `settleId`",
      body: settlement,
    },
    (id, body, caller) => runtime.settle(id, { ...body, ...approverOf(caller) }),
  );
};
