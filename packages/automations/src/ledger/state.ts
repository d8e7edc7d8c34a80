import type { DecisionReceipt } from '@tollgate/runtime';
import { isFinal } from '@tollgate/runtime/internal';
import type {
  CallId,
  Ending,
  EventId,
  EventOf,
  Json,
  JsonObject,
  Outcome,
  RuntimeEvent,
  SessionId,
} from '@tollgate/types';
import { childrenOf, isStep } from '../definition/checked.ts';
import type { Automation, GraphNode } from '../definition/checked.ts';
import { entryIn } from '../registry/records.ts';
import type { RunSummary } from '../setup/shapes.ts';
import type { FailureCode } from './failure-codes.ts';

/** What a run is fixed to. It holds the whole revision, so that the run's journal stands alone. */
export interface Terms {
  readonly revision: number;
  readonly definition: Automation;
  readonly trigger: RunSummary['trigger'];
  readonly inputs: JsonObject;
}

/** Why a scheduled time started nothing. */
export type SkipReason = NonNullable<RunSummary['skipped']>;

/** How an attempt came out. */
export type Verdict =
  | { readonly result: Json }
  | {
      readonly code: FailureCode;
      /** What the code's fixed words cannot say, such as which binding failed. */
      readonly detail?: string;
    };

/** What a run writes into its journal. */
export type Entry =
  | { readonly kind: 'submitted'; readonly terms: Terms }
  | { readonly kind: 'skipped'; readonly reason: SkipReason; readonly terms: Terms }
  | { readonly kind: 'step_started'; readonly step: string; readonly tainted: boolean }
  | { readonly kind: 'model_called'; readonly step: string }
  | { readonly kind: 'calls_requested'; readonly step: string; readonly callIds: readonly CallId[] }
  | { readonly kind: 'call_event'; readonly step: string; readonly event: RuntimeEvent }
  | {
      readonly kind: 'step_ended';
      readonly step: string;
      readonly verdict: Verdict;
      readonly receipts: readonly DecisionReceipt[];
    };

/** A step that has started. */
export interface StepState {
  readonly startedAt: number;
  readonly taintedBy: Set<CallId | 'inputs'>;
  modelCalls: number;
  readonly callIds: Set<CallId>;
  /** The events of its calls that the run's journal has, and whether they are its own or copies. */
  readonly events: Set<EventId>;
  isDirect?: true;
  /** What its last call gave, as the tool wrote it. */
  outcome?: Outcome;
  ended?: Extract<Entry, { kind: 'step_ended' }> & { readonly at: number };
}

/** All that is known of a run. It is a function of the run's journal. */
export interface RunState {
  readonly id: SessionId;
  readonly terms: Terms;
  readonly startedAt: number;
  /** The message that opened the run, which has its attachments. */
  readonly opening?: EventOf<'user_message'>;
  readonly skipped?: SkipReason;
  readonly steps: Map<string, StepState>;
  readonly spent: { modelCalls: number; toolCalls: number; artifactBytes: number };
  /** The first step with an action whose outcome nobody knows. */
  unknownIn?: string;
  ended?: { readonly ending: Ending; readonly at: number };
}

/** Whether a receipt is of an action that may or may not have happened. */
export const isUnknown = ({ outcome, effect }: DecisionReceipt): boolean =>
  outcome.status === 'unknown' && effect !== 'read';

export const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** Counts what a call has cost the run. What became of it is in the step's receipts. */
export function countCallEvent(run: RunState, name: string, event: RuntimeEvent): void {
  const step = run.steps.get(name);
  if (!step || step.ended || step.events.has(event.id)) return;
  step.events.add(event.id);
  if (event.type === 'call_opened') step.isDirect = true;
  if (event.type === 'call_started' && event.untrusted) step.taintedBy.add(event.callId);
  if (event.type === 'request_opened' && event.request.kind === 'unknown_outcome')
    run.unknownIn ??= name;
  if (event.type !== 'call_finished') return;
  const { outcome, artifacts = [], images = [] } = event;
  step.outcome = outcome;
  if (outcome.status !== 'unknown' && outcome.trusted) step.taintedBy.delete(event.callId);
  run.spent.artifactBytes += images.reduce(
    (sum, { size }) => sum + size,
    bytesOf([outcome, artifacts]),
  );
}

/** Advances a run's state by one of its own entries, in place. */
export function foldEntry(run: RunState, entry: Entry, time: number): void {
  if (entry.kind === 'submitted' || entry.kind === 'skipped') return;
  if (entry.kind === 'step_started') {
    const empty = { callIds: new Set<CallId>(), events: new Set<EventId>() };
    const taintedBy: StepState['taintedBy'] = new Set(entry.tainted ? ['inputs'] : []);
    run.steps.set(entry.step, { startedAt: time, taintedBy, modelCalls: 0, ...empty });
    return;
  }
  const step = run.steps.get(entry.step);
  // Two processes may close an abandoned step at once. The first one's word stands.
  if (!step || step.ended) return;
  switch (entry.kind) {
    case 'model_called':
      step.modelCalls++;
      run.spent.modelCalls++;
      return;
    case 'calls_requested':
      for (const callId of entry.callIds) step.callIds.add(callId);
      run.spent.toolCalls += entry.callIds.length;
      return;
    case 'call_event':
      return countCallEvent(run, entry.step, entry.event);
    case 'step_ended':
      step.ended = { ...entry, at: time };
      if ('result' in entry.verdict) run.spent.artifactBytes += bytesOf(entry.verdict.result);
      else if (entry.verdict.code === 'automation_outcome_unknown') run.unknownIn ??= entry.step;
  }
}

export const hasEnded = ({ ended, skipped }: RunState): boolean =>
  skipped !== undefined || isFinal(ended?.ending);

function beginning(event: RuntimeEvent): RunState | undefined {
  const { sessionId: id, time: startedAt } = event;
  const spent = { modelCalls: 0, toolCalls: 0, artifactBytes: 0 };
  const begun = { id, startedAt, steps: new Map(), spent };
  const entry = entryIn(event) as Entry | undefined;
  if (entry?.kind === 'submitted' && event.type === 'user_message')
    return { ...begun, terms: entry.terms, opening: event };
  return entry?.kind === 'skipped'
    ? { ...begun, terms: entry.terms, skipped: entry.reason }
    : undefined;
}

/** Advances a run's state by one event. There is no state until the event that begins the run. */
export function foldEvent(run: RunState | undefined, event: RuntimeEvent): RunState | undefined {
  if (!run) return beginning(event);
  const entry = entryIn(event) as Entry | undefined;
  if (entry) foldEntry(run, entry, event.time);
  for (const [name, { callIds }] of run.steps)
    if ('callId' in event && callIds.has(event.callId)) countCallEvent(run, name, event);
  if (hasEnded(run)) return run;
  if (event.type === 'run_started') run.ended = undefined;
  if (event.type === 'run_ended') run.ended = { ending: event.ending, at: event.time };
  return run;
}

/** What a step gave, if it has succeeded. */
export function resultOf({ steps }: RunState, stepId: string): Json | undefined {
  const verdict = steps.get(stepId)?.ended?.verdict;
  return verdict && 'result' in verdict ? verdict.result : undefined;
}

/** A failure, and the step that it came from. */
type StepFailure = Extract<Verdict, { code: FailureCode }> & { readonly step: string };

/** The recorded failure of a step, or the one that stops a group. */
export function failureIn(run: RunState, node: GraphNode): StepFailure | undefined {
  if (!isStep(node)) {
    const failures = childrenOf(node).map((child) => failurePassedOn(run, child));
    return failures.find(Boolean);
  }
  const verdict = run.steps.get(node.id)?.ended?.verdict;
  return verdict && 'code' in verdict ? { ...verdict, step: node.id } : undefined;
}

/** The same, unless the node keeps its failure to itself. */
export function failurePassedOn(run: RunState, node: GraphNode): StepFailure | undefined {
  return node.onFailure === 'stop' ? failureIn(run, node) : undefined;
}
