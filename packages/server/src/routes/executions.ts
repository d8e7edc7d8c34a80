import type { Runtime } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { z } from 'zod';
import { actorOf, ownKey, READERS } from '../access/caller.ts';
import { isFinished, ownExecution } from '../executions/execution.ts';
import type { Execution as Found } from '../executions/execution.ts';
import { followTurn, frameOf } from '../executions/follow.ts';
import { route } from '../http/route.ts';
import { AnyJson, ById, EVENT_STREAM, Execution, Keyed, Resuming, Stored } from './shapes.ts';

/** Whether a finished execution has nothing after the event `after`. */
async function isReadOut(runtime: Runtime, execution: Found, after: number): Promise<boolean> {
  if (after === 0 || !isFinished(execution)) return false;
  const later = (await runtime.events(execution.sessionId)).slice(after);
  return !later.some(({ type, turnId }) => type === 'run_ended' && turnId === execution.turnId);
}

async function wasSent(runtime: Runtime, { sessionId }: Found, key: string): Promise<boolean> {
  const events = await runtime.events(sessionId);
  return events.some((event) => 'idempotencyKey' in event && event.idempotencyKey === key);
}

/** Reading and directing one execution. */
export const executionRoutes = [
  route({
    method: 'get',
    path: '/v1/executions/:id',
    access: READERS,
    summary: 'Where an execution stands',
    params: ById,
    responses: { 200: Execution },
    handler: ({ caller, params }, { runtime }) => ownExecution(runtime, caller, params.id),
  }),

  route({
    method: 'get',
    path: '/v1/executions/:id/events',
    access: READERS,
    summary: "Stream an execution's events until it has finished",
    params: ById,
    headers: Resuming,
    responses: { 200: EVENT_STREAM, 204: { description: 'There is no more to come.' } },
    async handler({ caller, params, headers, exchange }, { runtime, streams }) {
      const execution = await ownExecution(runtime, caller, params.id);
      const after = Number(headers['last-event-id'] ?? 0);
      // Only this status keeps an EventSource from reconnecting for ever.
      if (await isReadOut(runtime, execution, after)) return exchange.send(204);
      return streams.send(caller, exchange, {
        async *frames(signal) {
          for await (const item of followTurn(runtime, execution, signal)) {
            if ((item.sequence ?? Infinity) > after) yield frameOf(caller, item);
          }
        },
      });
    },
  }),

  route({
    method: 'post',
    path: '/v1/executions/:id/input',
    access: ['run'],
    summary: 'Answer a question that an execution has asked',
    params: ById,
    body: z.strictObject({ requestId: z.string(), value: AnyJson }),
    responses: { 202: Stored },
    async handler({ caller, params, body: { requestId, value } }, { runtime, executions }) {
      const execution = await ownExecution(runtime, caller, params.id);
      const open = isFinished(execution) ? [] : await runtime.waiting(execution.sessionId);
      if (!open.some(({ id }) => id === requestId)) {
        throw new TollgateError('request_conflict', 'The execution has no such request open.');
      }
      await runtime.answer(requestId, { by: actorOf(caller), value });
      await executions.answered('reply', execution.rootId);
      return {};
    },
  }),

  route({
    method: 'post',
    path: '/v1/executions/:id/steer',
    access: ['run'],
    summary: 'Send a correction. No action starts until the model has read it',
    params: ById,
    headers: Keyed,
    body: z.strictObject({ text: z.string() }),
    responses: { 202: Stored },
    async handler({ caller, params, headers, body: { text } }, { runtime, executions }) {
      const execution = await ownExecution(runtime, caller, params.id);
      const idempotencyKey = ownKey(caller, headers['idempotency-key'], execution.turnId);
      if (isFinished(execution) && !(await wasSent(runtime, execution, idempotencyKey))) {
        const message = 'The execution has finished. Start another in its session.';
        throw new TollgateError('execution_finished', message);
      }
      await runtime.steer(execution.sessionId, { text, by: actorOf(caller), idempotencyKey });
      await executions.wake(execution.rootId);
      return {};
    },
  }),

  route({
    method: 'post',
    path: '/v1/executions/:id/cancel',
    access: ['run'],
    summary: 'Cancel an execution, and never the one after it',
    params: ById,
    responses: { 202: Stored },
    async handler({ caller, params }, { runtime, executions }) {
      const { sessionId, invocationId, rootId } = await ownExecution(runtime, caller, params.id);
      // One that has finished may have left calls open, or a correction that would open a turn.
      if ((await runtime.status(sessionId)).invocationId === invocationId) {
        await runtime.cancel(sessionId, { by: actorOf(caller), invocationId });
        await executions.wake(rootId);
      }
      return {};
    },
  }),
];
