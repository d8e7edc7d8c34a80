import type { AutomationDefinition } from '@tollgate/automations';
import {
  AutomationSummary,
  Grant,
  Revision,
  RunSummary,
  RunView,
} from '@tollgate/automations/internal/shapes';
import {
  actingAs,
  actorOf,
  approverOf,
  automationsOf,
  ownKey,
  ownRun,
  ownRuns,
  READERS,
} from '@tollgate/host/internal/callers';
import { MAX_ITEMS, recordOf } from '@tollgate/types/internal';
import { z } from 'zod';
import { route } from '../http/route.ts';
import { AnyJson, Keyed, pageOf, Paging, Stored } from './shapes.ts';

const Attachment = z
  .strictObject({ data: z.base64(), mimeType: z.string().optional() })
  .transform(({ data, mimeType }) => ({ bytes: Buffer.from(data, 'base64'), mimeType }));

const Start = z.strictObject({
  inputs: recordOf(z.string(), AnyJson, MAX_ITEMS.inputs).optional(),
  attachments: recordOf(z.string(), Attachment, MAX_ITEMS.inputs).default({}),
});

/** Publishing, granting and running automations. They belong to the default tenant. */
export const automationRoutes = [
  route({
    method: 'get',
    path: '/v1/automations',
    access: READERS,
    summary: 'Automations, in order of name',
    responses: { 200: pageOf(AutomationSummary) },
    handler: async ({ caller }) => ({ items: (await caller.automations?.list()) ?? [] }),
  }),

  route({
    method: 'post',
    path: '/v1/automations',
    access: ['approve'],
    summary: 'Publish a definition as a new revision, which needs a grant',
    body: z.looseObject({}),
    responses: { 200: Revision },
    handler: ({ caller, body }) =>
      automationsOf(caller).publish(body as unknown as AutomationDefinition, {
        by: actorOf(caller),
      }),
  }),

  route({
    method: 'get',
    path: '/v1/automations/:name',
    access: READERS,
    summary: 'The latest revision, and its grant',
    responses: { 200: AutomationSummary },
    handler: ({ caller, params }) => automationsOf(caller).get(params.name),
  }),

  route({
    method: 'post',
    path: '/v1/automations/:name/grant',
    access: ['approve'],
    summary: 'Grant the latest revision, which must be the one that is named',
    body: z.strictObject({ revision: z.int().positive() }),
    responses: { 200: Grant },
    handler: ({ caller, params, body }) =>
      automationsOf(caller).grant(params.name, { ...body, ...approverOf(caller) }),
  }),

  route({
    method: 'post',
    path: '/v1/automations/:name/revoke',
    access: ['approve'],
    summary: 'Take back all its grants',
    responses: { 202: Stored },
    handler: ({ caller, params }) =>
      automationsOf(caller).revoke(params.name, { by: actorOf(caller) }),
  }),

  route({
    method: 'post',
    path: '/v1/automations/:name/runs',
    access: ['run'],
    summary: 'Start a run',
    headers: Keyed,
    body: Start,
    responses: { 202: RunSummary },
    async handler({ caller, params, headers, body }, { executions }) {
      const key = headers['idempotency-key'];
      const run = await automationsOf(caller).start(params.name, {
        ...approverOf(caller),
        ...body,
        idempotencyKey: key === undefined ? undefined : ownKey(caller, key),
      });
      await executions.wake(run.id);
      return run;
    },
  }),

  route({
    method: 'get',
    path: '/v1/automations/:name/runs',
    access: READERS,
    summary: 'Its runs, newest first',
    query: Paging,
    responses: { 200: pageOf(RunSummary) },
    handler: ({ caller, params, query }) => ownRuns(caller, params.name, query),
  }),

  route({
    method: 'get',
    path: '/v1/automation-runs/:id',
    access: READERS,
    summary: "A run's graph, with each step's state, result and receipts",
    responses: { 200: RunView },
    handler: ({ caller, params }) => ownRun(caller, params.id),
  }),

  route({
    method: 'post',
    path: '/v1/automation-runs/:id/cancel',
    access: ['run'],
    summary: 'Cancel a run',
    responses: { 202: Stored },
    async handler({ caller, params }) {
      // Whoever may revoke the grant may stop a run too, or nobody could stop a scheduled one.
      await ownRun(actingAs(caller, ['approve']), params.id);
      await automationsOf(caller).cancel(params.id, { by: actorOf(caller) });
    },
  }),
];
