// What callers are told. Only the server loads these schemas: the rest takes their types alone.
import { Effect } from '@tollgate/types';
import type { DecisionReceipt, JsonObject } from '@tollgate/types';
import { Principal } from '@tollgate/types/internal';
import { list, openSet, stored } from '@tollgate/types/internal/shapes';
import { z } from 'zod';
import type { Automation, GraphNode } from '../definition/checked.ts';

export const Revision = z.object({
  /** From 1. */
  revision: z.number(),
  digest: z.string(),
  definition: stored<Automation>().describe('As published, with its defaults filled in.'),
  by: Principal,
  at: z.number(),
});
/** One published form of an automation. It never changes. */
export type Revision = Readonly<z.infer<typeof Revision>>;

const Operation = z.object({ tool: z.string(), effect: Effect, digest: z.string() }).readonly();
/** A tool, as it was defined when a person looked at it. */
export type Operation = z.infer<typeof Operation>;

export const Grant = z.object({
  revision: z.number(),
  operations: list(Operation),
  by: Principal,
  at: z.number(),
});
/** A person's consent to the operations of one revision. */
export type Grant = Readonly<z.infer<typeof Grant>>;

export const AutomationSummary = Revision.extend({
  name: z.string(),
  grant: Grant.readonly().optional(),
  nextAt: z.number().optional(),
}).meta({ id: 'Automation' });
/** An automation's latest revision, and whether and when it can run. */
export type AutomationSummary = Readonly<z.infer<typeof AutomationSummary>>;

/** A stable code, and words for it. Later releases may add codes. */
const Failure = z.object({ code: z.string(), message: z.string() });
const UnknownAction = z.object({ tool: z.string(), args: stored(), idempotencyKey: z.string() });

const StepView = z.object({
  id: z.string(),
  type: openSet(['tool', 'agent']),
  state: openSet(['pending', 'running', 'succeeded', 'failed', 'not_run']),
  startedAt: z.number().optional(),
  finishedAt: z.number().optional(),
  modelCalls: z.number(),
  toolCalls: z.number(),
  tainted: z.boolean(),
  result: stored().optional(),
  failure: Failure.readonly().optional(),
  /** There once the step has ended, as the release that ran it stored them. */
  receipts: list(stored<DecisionReceipt>()),
  /** The actions that a person must check, with the key to look for downstream. */
  unknown: list(UnknownAction),
});
/** Where one step of a run stands. `state` is an open set. */
export type StepView = Readonly<z.infer<typeof StepView>>;

export const RunSummary = z
  .object({
    /** Also the id of the session that holds the run's journal. */
    id: z.string(),
    automation: z.string(),
    revision: z.number(),
    /** What started it. */
    trigger: z.union([
      z.object({ type: z.literal('manual'), by: Principal }).readonly(),
      z.object({ type: z.literal('schedule'), scheduledAt: z.number() }).readonly(),
    ]),
    /** `running` covers a run that is waiting for a process to take it up. */
    status: openSet(['running', 'completed', 'failed', 'cancelled', 'skipped']),
    /** Why a scheduled time started nothing. */
    skipped: openSet(['missed', 'overlap', 'not_granted', 'daily_limit', 'on_hold']).optional(),
    failure: Failure.extend({ step: z.string().optional() }).readonly().optional(),
    startedAt: z.number(),
    finishedAt: z.number().optional(),
  })
  .meta({ id: 'AutomationRunSummary' });
/** One line of a list of runs. `status` is an open set. */
export type RunSummary = Readonly<z.infer<typeof RunSummary>>;

const Spent = z.object({
  modelCalls: z.number(),
  toolCalls: z.number(),
  artifactBytes: z.number(),
});

export const RunView = RunSummary.extend({
  inputs: stored<JsonObject>(),
  spent: Spent.readonly(),
  body: stored<GraphNode>().describe("The revision's graph."),
  steps: list(StepView.readonly()),
}).meta({ id: 'AutomationRun' });
/** A run, with its graph and each of its steps. */
export type RunView = Readonly<z.infer<typeof RunView>>;
