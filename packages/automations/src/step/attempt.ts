import type { DecisionReceipt, InvocationContext, RunResult } from '@tollgate/runtime';
import type { CallingContext } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import type { CallId } from '@tollgate/types';
import { codeOf, messageOf } from '@tollgate/types/internal';
import type { AgentStep, Step, ToolStep } from '../definition/checked.ts';
import { bind, refusalOfNumbers } from '../ledger/bindings.ts';
import type { Bound } from '../ledger/bindings.ts';
import { closedCode } from '../ledger/failure-codes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { bytesOf, countCallEvent, isUnknown } from '../ledger/state.ts';
import type { Verdict } from '../ledger/state.ts';
import { eventsOf } from '../registry/records.ts';
import { stepSessionIdOf } from '../registry/session-ids.ts';
import { fitsWindow } from './assignment.ts';
import { isForeign, removeSession, traceCleanup } from './cleanup.ts';
import { openPrivateSession } from './private-session.ts';
import { draining } from './step-flow.ts';
import { callerOf, runSession } from './step-runtime.ts';
import { judgeAnswer, judgeCall } from './verdict.ts';

/** Failures that pass by themselves, and say nothing about the step. */
export const PASSING = [
  'runtime_draining',
  'session_busy',
  'journal_unavailable',
  'journal_locked',
];

const NO_SESSION: Verdict = { code: 'automation_session_owner_unavailable' };

/**
 * A step's receipts so far. Those of a private session come with any copy that a crash has kept from
 * the run's journal. Nothing, if that session is someone else's, or has been lost with what it knew.
 */
export async function receiptsOf(
  ledger: Ledger,
  stepId: string,
): Promise<DecisionReceipt[] | undefined> {
  const { setup, run } = ledger;
  const step = ledger.step(stepId);
  if (step.isDirect)
    return (await setup.records.receipts(run.id)).filter(({ id }) => step.callIds.has(id));
  const sessionId = stepSessionIdOf(run.id, stepId);
  const events = await eventsOf(setup, sessionId);
  if (events.length === 0) return step.events.size === 0 ? [] : undefined;
  if (isForeign(sessionId, events)) return undefined;
  await ledger.copy(stepId, events);
  return setup.records.receipts(sessionId);
}

/** Records how an attempt ended. An action in doubt outweighs whatever else can be said. */
export function endAttempt(
  ledger: Ledger,
  step: string,
  given: Verdict,
  receipts: readonly DecisionReceipt[] = [],
): Promise<void> {
  const { spent, terms } = ledger.run;
  const roomBytes = terms.definition.limits.maxArtifactBytes - spent.artifactBytes;
  let verdict = given;
  if (receipts.some(isUnknown)) verdict = { code: 'automation_outcome_unknown' };
  else if ('result' in given && bytesOf(given.result) > roomBytes)
    verdict = { code: 'automation_artifact_budget_exhausted' };
  else if ('code' in given && given.code === 'automation_outcome_unknown')
    verdict = { code: 'automation_run_stopped' };
  return ledger.record({ kind: 'step_ended', step, verdict, receipts });
}

/** Nothing, if the store would not begin the session. It throws if the attempt can be resumed. */
async function runPrivately(
  ledger: Ledger,
  step: AgentStep,
  bound: Bound,
  signal: AbortSignal,
): Promise<RunResult | undefined> {
  const { setup, run } = ledger;
  const session = openPrivateSession(setup.journal, (events) => ledger.copy(step.id, events));
  try {
    const result = await runSession(ledger, step, bound, { journal: session.journal, signal });
    if (session.fault) throw session.fault.error;
    const { class: cause = '', message = '' } = result.failure ?? {};
    if (PASSING.includes(cause)) throw new TollgateError(cause, message);
    return result;
  } catch (error) {
    if (PASSING.includes(codeOf(error) ?? '')) throw error;
    const events = await eventsOf(setup, stepSessionIdOf(run.id, step.id));
    if (events.length > 0) throw error;
    setup.warn(`${run.id}, step ${step.id}: ${messageOf(error)}`);
    return undefined;
  } finally {
    await session.close();
  }
}

/** A step that the run has cut short fails for the run's reason. */
async function inRunTerms(
  ledger: Ledger,
  context: InvocationContext,
  verdict: Verdict,
): Promise<Verdict> {
  if ('result' in verdict) return verdict;
  if (context.signal.aborted) {
    const next = await context.nextStep();
    const ending = next.kind === 'end' ? next.ending : undefined;
    if (ending?.status === 'failed') return { code: closedCode(ending.failure.class) };
  }
  const isRefused = verdict.code === 'automation_operation_unavailable';
  return isRefused && ledger.halt ? { code: ledger.halt } : verdict;
}

/** Makes a tool step's one call, in the run's own journal. */
async function callTool(
  ledger: Ledger,
  context: CallingContext,
  step: ToolStep,
  { inputs, tainted }: Bound,
): Promise<Verdict | undefined> {
  const { run } = ledger;
  const { callIds, events, isDirect } = ledger.step(step.id);
  const [callId = context.newId() as CallId] = callIds;
  if (!ledger.draw(step.id, [callId])) return { code: 'automation_tool_call_limit_reached' };
  await context.call({
    ...{ callId, tool: step.tool, args: inputs, tainted, caller: callerOf(run) },
    begunIn: events.size > 0 && !isDirect ? stepSessionIdOf(run.id, step.id) : undefined,
    onEvent: (event) => countCallEvent(run, step.id, event),
  });
  return undefined;
}

async function attempt(ledger: Ledger, context: CallingContext, step: Step): Promise<void> {
  if (ledger.setup.isDraining) throw draining();
  const bound = await bind(ledger, step);
  const isNew = !ledger.run.steps.has(step.id);
  if (isNew)
    ledger.recordAhead({ kind: 'step_started', step: step.id, tainted: bound?.tainted === true });

  const before = isNew && step.type === 'tool' ? [] : await receiptsOf(ledger, step.id);
  const fail = (verdict: Verdict): Promise<void> => endAttempt(ledger, step.id, verdict, before);
  if (!before) return fail(NO_SESSION);
  if (!bound) return fail({ code: 'automation_input_unavailable' });
  let judge: (receipts: DecisionReceipt[]) => Verdict;
  if (step.type === 'tool') {
    const refusal =
      refusalOfNumbers(ledger, step) ?? (await callTool(ledger, context, step, bound));
    if (refusal) return fail(refusal);
    judge = (receipts) => judgeCall(step, ledger.step(step.id), receipts);
  } else {
    if (!fitsWindow(ledger, step, bound))
      return fail({ code: 'automation_agent_context_too_large' });
    // A sweep deletes only the sessions of steps that the run's journal knows of.
    await context.flush();
    const ran = await runPrivately(ledger, step, bound, context.signal);
    judge = (receipts) => (ran ? judgeAnswer(step, bound.inputs, ran, receipts) : NO_SESSION);
  }
  const receipts = await receiptsOf(ledger, step.id);
  const verdict = await inRunTerms(ledger, context, receipts ? judge(receipts) : NO_SESSION);
  return endAttempt(ledger, step.id, verdict, receipts);
}

/** Brings a step to its end, from wherever it stands, and removes its session if it has one. */
export async function attend(ledger: Ledger, context: CallingContext, step: Step): Promise<void> {
  const { setup, run } = ledger;
  if (!run.steps.get(step.id)?.ended) await attempt(ledger, context, step);
  if (step.type === 'tool') return;
  const sessionId = stepSessionIdOf(run.id, step.id);
  await removeSession(setup, sessionId).catch(async (error: unknown) => {
    const hasSucceeded = 'result' in (ledger.step(step.id).ended?.verdict ?? {});
    if (hasSucceeded && !ledger.halt) throw error;
    await traceCleanup(setup, sessionId, error);
  });
}
