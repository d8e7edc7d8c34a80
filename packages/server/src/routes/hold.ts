import { actorOf, hasRole, READERS } from '@tollgate/host/internal/callers';
import type { Caller } from '@tollgate/host/internal/callers';
import { isInForce } from '@tollgate/runtime/internal';
import { Hold } from '@tollgate/types/internal/shapes';
import { z } from 'zod';
import { route } from '../http/route.ts';

const HoldState = z.object({
  inForce: z.boolean(),
  hold: Hold.optional().describe('The latest. Only `operate` sees who set it, or a lifted one.'),
});

/** Every tenant's requests quote the reason of a hold. Who operates the store is not theirs to know. */
function stateFor(
  caller: Caller,
  hold: z.output<typeof Hold> | undefined,
): z.input<typeof HoldState> {
  if (hasRole(caller, 'operate')) return { inForce: isInForce(hold), hold };
  if (!isInForce(hold)) return { inForce: false };
  return { inForce: true, hold: { at: hold.at, reason: hold.reason } };
}

/** The hold on the whole store, under which every action asks a person. */
export const holdRoutes = [
  route({
    method: 'get',
    path: '/v1/hold',
    access: [...READERS, 'operate'],
    summary: 'Whether the store is on hold',
    responses: { 200: HoldState },
    handler: async ({ caller }, { runtime }) => stateFor(caller, await runtime.latestHold()),
  }),

  route({
    method: 'put',
    path: '/v1/hold',
    access: ['operate'],
    summary: 'Put the store on hold, for all tenants. A hold that is in force stays as it is',
    body: z.strictObject({ reason: z.string().describe('Every tenant can read it.') }),
    responses: { 200: HoldState },
    handler: async ({ caller, body }, { runtime }) =>
      stateFor(caller, await runtime.hold({ ...body, by: actorOf(caller) })),
  }),

  route({
    method: 'delete',
    path: '/v1/hold',
    access: ['operate'],
    summary: 'Lift the hold, if there is one',
    responses: { 200: HoldState },
    handler: async ({ caller }, { runtime }) =>
      stateFor(caller, await runtime.liftHold({ by: actorOf(caller) })),
  }),
];
