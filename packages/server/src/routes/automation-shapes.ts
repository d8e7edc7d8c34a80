import { Principal } from '@tollgate/types/internal';
import { z } from 'zod';
import { list } from './shapes.ts';

const Definition = z.unknown().describe('As published, with its defaults filled in.');

export const Revision = z.object({
  revision: z.number(),
  digest: z.string(),
  definition: Definition,
  by: Principal,
  at: z.number(),
});

export const Grant = z.object({
  revision: z.number(),
  operations: list(z.object({ tool: z.string(), effect: z.string(), digest: z.string() })),
  by: Principal,
  at: z.number(),
});

export const Automation = Revision.extend({
  name: z.string(),
  grant: Grant.optional(),
  nextAt: z.number().optional(),
}).meta({ id: 'Automation' });

const Failure = z.object({ code: z.string(), message: z.string(), step: z.string().optional() });

export const RunSummary = z
  .object({
    id: z.string(),
    automation: z.string(),
    revision: z.number(),
    trigger: z.object({
      type: z.string(),
      by: Principal.optional(),
      scheduledAt: z.number().optional(),
    }),
    status: z.string().describe('running, completed, failed, cancelled or skipped. An open set.'),
    skipped: z.string().optional(),
    failure: Failure.optional(),
    startedAt: z.number(),
    finishedAt: z.number().optional(),
  })
  .meta({ id: 'AutomationRunSummary' });

const Step = z.object({
  id: z.string(),
  type: z.string(),
  state: z.string().describe('pending, running, succeeded, failed or not_run. An open set.'),
  startedAt: z.number().optional(),
  finishedAt: z.number().optional(),
  modelCalls: z.number(),
  toolCalls: z.number(),
  tainted: z.boolean(),
  result: z.unknown().optional(),
  failure: Failure.optional(),
  receipts: list(z.unknown()),
  unknown: list(z.object({ tool: z.string(), args: z.unknown(), idempotencyKey: z.string() })),
});

export const Run = RunSummary.extend({
  inputs: z.unknown(),
  spent: z.object({ modelCalls: z.number(), toolCalls: z.number(), artifactBytes: z.number() }),
  body: z.unknown().describe("The revision's graph."),
  steps: list(Step),
}).meta({ id: 'AutomationRun' });
