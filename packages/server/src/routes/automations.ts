import type { AutomationDefinition, Automations } from '@tollgate/automations';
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
  ownKey,
  reaches,
  READERS,
} from '@tollgate/host/internal/callers';
import type { Caller } from '@tollgate/host/internal/callers';
import { TollgateError } from '@tollgate/types';
import { ifMissing, MAX_ITEMS, recordOf } from '@tollgate/types/internal';
import { z } from 'zod';
import { route } from '../http/route.ts';
import type { Services } from '../http/route.ts';
import { AnyJson, ById, Keyed, pageOf, Paging, Stored } from './shapes.ts';

const ByName = z.object({ name: z.string() });

const Attachment = z.strictObject({ data: z.base64(), mimeType: z.string().optional() });

const Start = z.strictObject({
  inputs: recordOf(z.string(), AnyJson, MAX_ITEMS.inputs).optional(),
  attachments: recordOf(z.string(), Attachment, MAX_ITEMS.inputs).default({}),
});

/** A scheduled run is nobody's own. */
const starterOf = ({ trigger }: RunSummary): string | undefined =>
  'by' in trigger && trigger.by.authenticated ? trigger.by.id : undefined;

function automationsOf({ automations }: Services, caller: Caller): Automations {
  if (automations && caller.hasAutomations) return automations;
  throw new TollgateError('automation_not_found', 'There are no automations here for you.');
}

/** A colleague's run gets the same answer as one that does not exist. */
async function ownRun(
  services: Services,
  caller: Caller,
  id: string,
): ReturnType<Automations['show']> {
  const run = await automationsOf(services, caller).show(id).catch(ifMissing);
  if (run && reaches(caller, starterOf(run))) return run;
  throw new TollgateError('automation_run_not_found', 'There is no such run. Check its id.');
}

/** Publishing, granting and running automations. They belong to the default tenant. */
export const automationRoutes = [
  route({
    method: 'get',
    path: '/v1/automations',
    access: READERS,
    summary: 'Automations, in order of name',
    responses: { 200: pageOf(AutomationSummary) },
    handler: async ({ caller }, { automations }) => ({
      items: automations && caller.hasAutomations ? await automations.list() : [],
    }),
  }),

  route({
    method: 'post',
    path: '/v1/automations',
    access: ['approve'],
    summary: 'Publish a definition as a new revision, which needs a grant',
    body: z.looseObject({}),
    responses: { 200: Revision },
    handler: ({ caller, body }, services) =>
      automationsOf(services, caller).publish(body as unknown as AutomationDefinition, {
        by: actorOf(caller),
      }),
  }),

  route({
    method: 'get',
    path: '/v1/automations/:name',
    access: READERS,
    summary: 'The latest revision, and its grant',
    params: ByName,
    responses: { 200: AutomationSummary },
    handler: ({ caller, params }, services) => automationsOf(services, caller).get(params.name),
  }),

  route({
    method: 'post',
    path: '/v1/automations/:name/grant',
    access: ['approve'],
    summary: 'Grant the latest revision, which must be the one that is named',
    params: ByName,
    body: z.strictObject({ revision: z.int().positive() }),
    responses: { 200: Grant },
    handler: ({ caller, params, body }, services) =>
      automationsOf(services, caller).grant(params.name, { ...body, ...approverOf(caller) }),
  }),

  route({
    method: 'post',
    path: '/v1/automations/:name/revoke',
    access: ['approve'],
    summary: 'Take back all its grants',
    params: ByName,
    responses: { 202: Stored },
    async handler({ caller, params }, services) {
      await automationsOf(services, caller).revoke(params.name, { by: actorOf(caller) });
      return {};
    },
  }),

  route({
    method: 'post',
    path: '/v1/automations/:name/runs',
    access: ['run'],
    summary: 'Start a run',
    params: ByName,
    headers: Keyed,
    body: Start,
    responses: { 202: RunSummary },
    async handler({ caller, params, headers, body }, services) {
      const attachments = Object.entries(body.attachments).map(
        ([name, { data, mimeType }]) =>
          [name, { bytes: Buffer.from(data, 'base64'), mimeType }] as const,
      );
      const run = await automationsOf(services, caller).start(params.name, {
        ...approverOf(caller),
        inputs: body.inputs,
        attachments: Object.fromEntries(attachments),
        idempotencyKey: ownKey(caller, headers['idempotency-key']),
      });
      await services.executions.wake(run.id);
      return run;
    },
  }),

  route({
    method: 'get',
    path: '/v1/automations/:name/runs',
    access: READERS,
    summary: 'Its runs, newest first',
    params: ByName,
    query: Paging,
    responses: { 200: pageOf(RunSummary) },
    async handler({ caller, params, query: { after, limit } }, services) {
      const items: RunSummary[] = [];
      let before = after;
      do {
        const runs = await automationsOf(services, caller).runs(params.name, { before, limit });
        const own = runs.filter((run) => reaches(caller, starterOf(run)));
        items.push(...own.slice(0, limit - items.length));
        before = runs[limit - 1]?.id;
      } while (before !== undefined && items.length < limit);
      return { items, next: items.length === limit ? items.at(-1)?.id : undefined };
    },
  }),

  route({
    method: 'get',
    path: '/v1/automation-runs/:id',
    access: READERS,
    summary: "A run's graph, with each step's state, result and receipts",
    params: ById,
    responses: { 200: RunView },
    handler: ({ caller, params }, services) => ownRun(services, caller, params.id),
  }),

  route({
    method: 'post',
    path: '/v1/automation-runs/:id/cancel',
    access: ['run'],
    summary: 'Cancel a run',
    params: ById,
    responses: { 202: Stored },
    async handler({ caller, params }, services) {
      // Whoever may revoke the grant may stop a run too, or nobody could stop a scheduled one.
      await ownRun(services, actingAs(caller, ['approve']), params.id);
      await automationsOf(services, caller).cancel(params.id, { by: actorOf(caller) });
      return {};
    },
  }),
];
