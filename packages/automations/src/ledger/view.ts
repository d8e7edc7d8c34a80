import type { DecisionReceipt } from '@tollgate/runtime';
import { idempotencyKeyOf } from '@tollgate/toolset/internal';
import { stepsOf } from '../definition/checked.ts';
import type { Step } from '../definition/checked.ts';
import type { RunSummary, RunView, StepView } from '../setup/shapes.ts';
import { closedCode, meaningOf } from './failure-codes.ts';
import type { FailureCode } from './failure-codes.ts';
import { failurePassedOn, hasEnded, isUnknown } from './state.ts';
import type { RunState } from './state.ts';

function failureView(code: FailureCode, detail?: string): NonNullable<StepView['failure']> {
  return { code, message: detail ? `${meaningOf(code)} ${detail}` : meaningOf(code) };
}

function stepView(run: RunState, { id, type }: Step, live: readonly DecisionReceipt[]): StepView {
  const step = run.steps.get(id);
  const started: StepView = {
    id,
    type,
    state: 'running',
    startedAt: step?.startedAt,
    modelCalls: step?.modelCalls ?? 0,
    toolCalls: step?.callIds.size ?? 0,
    tainted: Boolean(step?.taintedBy.size),
    receipts: [],
    unknown: [],
  };
  if (!step) return { ...started, state: hasEnded(run) ? 'not_run' : 'pending' };
  if (!step.ended) return started;

  const { verdict, at: finishedAt } = step.ended;
  const receipts = step.ended.receipts.map(
    (kept) => live.find((one) => one.id === kept.id) ?? kept,
  );
  const ended = { ...started, receipts, finishedAt };
  if ('result' in verdict) return { ...ended, state: 'succeeded', result: verdict.result };
  const doubted = verdict.code === 'automation_outcome_unknown' ? receipts.filter(isUnknown) : [];
  const unknown = doubted.map(({ sessionId, id: callId, tool, invocations, idempotencyKey }) => ({
    tool,
    args: invocations.at(-1)?.args ?? null,
    idempotencyKey: idempotencyKey ?? idempotencyKeyOf(sessionId, callId),
  }));
  return { ...ended, state: 'failed', failure: failureView(verdict.code, verdict.detail), unknown };
}

function statusOf(run: RunState): Pick<RunSummary, 'status' | 'failure' | 'finishedAt'> {
  if (run.skipped) return { status: 'skipped', finishedAt: run.startedAt };
  if (!run.ended || !hasEnded(run)) return { status: 'running' };
  const { ending, at: finishedAt } = run.ended;
  if (ending.status !== 'failed') return { status: 'completed', finishedAt };
  if (run.unknownIn !== undefined) {
    const failure = { ...failureView('automation_outcome_unknown'), step: run.unknownIn };
    return { status: 'failed', failure, finishedAt };
  }
  const code = closedCode(ending.failure.class);
  if (code === 'automation_run_cancelled') return { status: 'cancelled', finishedAt };
  const cause = failurePassedOn(run, run.terms.definition.body);
  const { step, detail } = cause?.code === code ? cause : { step: undefined };
  return { status: 'failed', failure: { ...failureView(code, detail), step }, finishedAt };
}

export function summaryOf(run: RunState): RunSummary {
  const { id, startedAt, skipped, terms } = run;
  const { revision, trigger, definition } = terms;
  const automation = definition.name;
  return { id, automation, revision, trigger, startedAt, skipped, ...statusOf(run) };
}

/** `live` are the receipts of tool steps as they stand now, since one can be settled after its step. */
export function viewOf(run: RunState, live: readonly DecisionReceipt[] = []): RunView {
  const { inputs, definition } = run.terms;
  const { body } = definition;
  const steps = stepsOf(body).map((step) => stepView(run, step, live));
  return { ...summaryOf(run), inputs, spent: { ...run.spent }, body, steps };
}
