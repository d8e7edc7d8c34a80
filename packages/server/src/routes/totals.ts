import { actorOf, ownKey, recordCorrection, typedKey } from '@tollgate/host/internal/callers';
import { LimitTotal } from '@tollgate/types/internal/shapes';
import { z } from 'zod';
import { route } from '../http/route.ts';
import { AnyJson, Keyed, pageOf, Paging } from './shapes.ts';

const Corrected = LimitTotal.extend({
  sessionId: z.string().describe('The session that records the correction.'),
});

/** The totals of the policy's limits, within the caller's tenant. */
export const totalRoutes = [
  route({
    method: 'get',
    path: '/v1/totals',
    // Keys are other people's data, which `run` alone does not reach.
    access: ['approve', 'audit', 'correct'],
    summary: 'The totals that have a charge, in order of id, or those of one key',
    query: Paging.extend({
      rule: z.string().optional(),
      key: z.string().min(1).optional().describe("A value of the limit's `per`. A list is JSON."),
    }),
    responses: { 200: pageOf(LimitTotal) },
    async handler({ caller: { tenant }, query }, { runtime }) {
      const key = typedKey(query.key);
      const items = await runtime.totals({ ...query, tenant, key });
      const isFull = key === undefined && items.length === query.limit;
      return { items, next: isFull ? items.at(-1)?.id : undefined };
    },
  }),

  route({
    method: 'post',
    path: '/v1/totals/correct',
    // It changes what may be done unasked, past any `deny` or quorum, so `approve` is not enough.
    access: ['correct'],
    summary: 'Set a total, named by its `key` or its `id`, and record who did and why',
    headers: Keyed,
    body: z.strictObject({
      rule: z.string(),
      key: AnyJson.optional(),
      id: z.string().optional(),
      total: z.number().nonnegative(),
      reason: z.string(),
    }),
    responses: { 200: Corrected },
    handler({ caller, headers, body }, { runtime }) {
      const correction = { ...body, tenant: caller.tenant, by: actorOf(caller) };
      return recordCorrection(runtime, correction, ownKey(caller, headers['idempotency-key']));
    },
  }),
];
