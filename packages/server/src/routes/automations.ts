import type { AutomationDefinition, Automations } from '@tollgate/automations';
import { TollgateError } from '@tollgate/types';
import { MAX_ITEMS, recordOf } from '@tollgate/types/internal';
import { z } from 'zod';
import { actingAs, actorOf, approverOf, ownKey, reaches, READERS } from '../access/caller.ts';
import type { Caller } from '../access/caller.ts';
import { ifMissing } from '../executions/execution.ts';
import { Automation, Grant, Revision, Run, RunSummary } from './automation-shapes.ts';
import type { Routes } from './routes.ts';
import { AnyJson, ById, Keyed, pageOf, Paging, Stored } from './shapes.ts';

const ByName = z.object({ name: z.string() });

const Attachment = z.strictObject({ data: z.base64(), mimeType: z.string().optional() });

const Start = z.strictObject({
  inputs: recordOf(z.string(), AnyJson, MAX_ITEMS.inputs).optional(),
  attachments: recordOf(z.string(), Attachment, MAX_ITEMS.inputs).default({}),
});

type Listed = Awaited<ReturnType<Automations['runs']>>[number];

/** A scheduled run is nobody's own. */
const starterOf = ({ trigger }: Listed): string | undefined =>
  'by' in trigger && trigger.by.authenticated ? trigger.by.id : undefined;

/** Publishing, granting and running automations. They belong to the default tenant. */
export const automationRoutes: Routes = (app, { automations, executions }) => {
  function automationsOf(caller: Caller): Automations {
    if (automations && caller.hasAutomations) return automations;
    throw new TollgateError('automation_not_found', 'There are no automations here for you.');
  }

  /** A colleague's run gets the same answer as one that does not exist. */
  async function ownRun(caller: Caller, id: string): ReturnType<Automations['show']> {
    const run = await automationsOf(caller).show(id).catch(ifMissing);
    if (run && reaches(caller, starterOf(run))) return run;
    throw new TollgateError('automation_run_not_found', 'There is no such run. Check its id.');
  }

  app.get('/v1/automations', {
    config: { access: READERS },
    schema: { summary: 'Automations, in order of name', response: { 200: pageOf(Automation) } },
    handler: async ({ caller }) => ({
      items: automations && caller.hasAutomations ? await automations.list() : [],
    }),
  });

  app.post('/v1/automations', {
    config: { access: ['approve'] },
    schema: {
      summary: 'Publish a definition as a new revision, which needs a grant',
      body: z.looseObject({}),
      response: { 200: Revision },
    },
    handler: ({ caller, body }) =>
      automationsOf(caller).publish(body as unknown as AutomationDefinition, {
        by: actorOf(caller),
      }),
  });

  app.get('/v1/automations/:name', {
    config: { access: READERS },
    schema: {
      summary: 'The latest revision, and its grant',
      params: ByName,
      response: { 200: Automation },
    },
    handler: ({ caller, params }) => automationsOf(caller).get(params.name),
  });

  app.post('/v1/automations/:name/grant', {
    config: { access: ['approve'] },
    schema: {
      summary: 'Grant the latest revision, which must be the one that is named',
      params: ByName,
      body: z.strictObject({ revision: z.int().positive() }),
      response: { 200: Grant },
    },
    handler: ({ caller, params, body }) =>
      automationsOf(caller).grant(params.name, { ...body, ...approverOf(caller) }),
  });

  app.post('/v1/automations/:name/revoke', {
    config: { access: ['approve'] },
    schema: { summary: 'Take back all its grants', params: ByName, response: { 202: Stored } },
    async handler({ caller, params }, reply) {
      await automationsOf(caller).revoke(params.name, { by: actorOf(caller) });
      return reply.status(202).send({});
    },
  });

  app.post('/v1/automations/:name/runs', {
    config: { access: ['run'] },
    schema: {
      summary: 'Start a run',
      params: ByName,
      headers: Keyed,
      body: Start,
      response: { 202: RunSummary },
    },
    async handler({ caller, params, headers, body }, reply) {
      const attachments = Object.entries(body.attachments).map(
        ([name, { data, mimeType }]) =>
          [name, { bytes: Buffer.from(data, 'base64'), mimeType }] as const,
      );
      const run = await automationsOf(caller).start(params.name, {
        ...approverOf(caller),
        inputs: body.inputs,
        attachments: Object.fromEntries(attachments),
        idempotencyKey: ownKey(caller, headers['idempotency-key']),
      });
      await executions.wake(run.id);
      return reply.status(202).send(run);
    },
  });

  app.get('/v1/automations/:name/runs', {
    config: { access: READERS },
    schema: {
      summary: 'Its runs, newest first',
      params: ByName,
      querystring: Paging,
      response: { 200: pageOf(RunSummary) },
    },
    async handler({ caller, params, query: { after, limit } }) {
      const items: Listed[] = [];
      let before = after;
      do {
        const runs = await automationsOf(caller).runs(params.name, { before, limit });
        const own = runs.filter((run) => reaches(caller, starterOf(run)));
        items.push(...own.slice(0, limit - items.length));
        before = runs[limit - 1]?.id;
      } while (before !== undefined && items.length < limit);
      return { items, next: items.length === limit ? items.at(-1)?.id : undefined };
    },
  });

  app.get('/v1/automation-runs/:id', {
    config: { access: READERS },
    schema: {
      summary: "A run's graph, with each step's state, result and receipts",
      params: ById,
      response: { 200: Run },
    },
    handler: ({ caller, params }) => ownRun(caller, params.id),
  });

  app.post('/v1/automation-runs/:id/cancel', {
    config: { access: ['run'] },
    schema: { summary: 'Cancel a run', params: ById, response: { 202: Stored } },
    async handler({ caller, params }, reply) {
      // Whoever may revoke the grant may stop a run too, or nobody could stop a scheduled one.
      await ownRun(actingAs(caller, ['approve']), params.id);
      await automationsOf(caller).cancel(params.id, { by: actorOf(caller) });
      return reply.status(202).send({});
    },
  });
};
