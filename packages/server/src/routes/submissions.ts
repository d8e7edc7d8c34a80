import {
  Accepted,
  executionIdOf,
  ownKey,
  sessionIdOf,
  unnamedSession,
} from '@tollgate/host/internal/callers';
import type { Caller } from '@tollgate/host/internal/callers';
import { listOf, MAX_ITEMS, Orchestration, Quote } from '@tollgate/types/internal';
import { Lineage } from '@tollgate/types';
import { z } from 'zod';
import type { Exchange } from '../http/exchange.ts';
import { route } from '../http/route.ts';
import type { Services } from '../http/route.ts';
import { AnyJson, Attachments, GivenAttributes, Keyed } from './shapes.ts';

const ExecutionBody = z.strictObject({
  text: z.string('must be the message to run'),
  attributes: GivenAttributes.optional(),
  quotes: listOf(Quote, MAX_ITEMS.quotes).optional(),
  attachments: Attachments.optional(),
  context: listOf(
    z.strictObject({ role: z.enum(['user', 'assistant']), text: z.string() }),
    MAX_ITEMS.context,
  ).optional(),
  tainted: z.literal(true).optional().describe('`text` or `context` holds untrusted content.'),
  output: z.record(z.string(), AnyJson).optional().describe('A JSON Schema for the answer.'),
  orchestration: Orchestration.extend({
    agents: listOf(z.string(), MAX_ITEMS.agents).optional(),
  }).optional(),
});

/** Only turns of the same session can be named, so no history crosses between tenants. */
const NextExecutionBody = ExecutionBody.partial({ text: true }).extend({
  lineage: Lineage.pick({
    retriedFromTurnId: true,
    regeneratedFromTurnId: true,
    branchOfTurnId: true,
  }).optional(),
});

async function accept(
  { executions, basePath }: Services,
  caller: Caller,
  invocation: Parameters<Services['executions']['submit']>[1],
  exchange: Exchange,
): Promise<z.infer<typeof Accepted>> {
  const submission = await executions.submit(caller, invocation);
  await executions.wake(submission.sessionId);
  const id = executionIdOf(submission);
  // A program's session may have any visible character in its id.
  const segment = id.replace(/[^\w@:~.-]/gu, encodeURIComponent);
  exchange.headers.location = `${basePath}/v1/executions/${segment}`;
  return { ...submission, id };
}

/** Starting work. The ids follow from the key, so the journal is all that remembers it. */
export const submissionRoutes = [
  route({
    method: 'post',
    path: '/v1/executions',
    access: ['run'],
    summary: 'Start an execution in a new session',
    headers: Keyed,
    body: ExecutionBody,
    responses: { 202: Accepted },
    async handler({ caller, headers, body, exchange }, services) {
      const key = headers['idempotency-key'];
      const [invocationId, once] = [ownKey(caller, key), key !== undefined];
      const sessionId = sessionIdOf(caller, invocationId);
      return accept(services, caller, { ...body, sessionId, invocationId, once }, exchange);
    },
  }),

  route({
    method: 'post',
    path: '/v1/sessions/:id/executions',
    access: ['run'],
    summary: 'Start an execution in a session, which is created if need be',
    headers: Keyed,
    body: NextExecutionBody,
    responses: { 202: Accepted },
    async handler({ caller, params, headers, body, exchange }, services) {
      const key = headers['idempotency-key'];
      const [invocationId, once] = [ownKey(caller, key), key !== undefined];
      const unnamed = await unnamedSession(services.runtime, caller, params.id);
      const sessionId = unnamed?.sessionId ?? sessionIdOf(caller, params.id);
      return accept(services, caller, { ...body, sessionId, invocationId, once }, exchange);
    },
  }),
];
