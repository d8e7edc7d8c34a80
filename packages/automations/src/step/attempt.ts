import type { InvocationContext, RunResult } from '@tollgate/runtime';
import { TollgateError } from '@tollgate/types';
import { codeOf, messageOf } from '@tollgate/types/internal';
import type { Step } from '../definition/checked.ts';
import { eventsOf } from '../registry/records.ts';
import { stepSessionIdOf } from '../registry/session-ids.ts';
import { bind, refusalOfNumbers } from '../run/bindings.ts';
import type { Bound } from '../run/bindings.ts';
import type { Ledger } from '../run/ledger.ts';
import { bytesOf } from '../run/state.ts';
import type { Verdict } from '../run/state.ts';
import { isForeign, removeSession, traceCleanup } from './cleanup.ts';
import { closedCode } from './failure-codes.ts';
import { openPrivateSession } from './private-session.ts';
import { draining } from './step-flow.ts';
import { runSession } from './step-runtime.ts';
import { judge } from './verdict.ts';
import type { Evidence } from './verdict.ts';
import { fitsWindow } from './window.ts';

/** Failures that pass by themselves, and say nothing about the step. */
export const PASSING = [
  'runtime_draining',
  'session_busy',
  'journal_unavailable',
  'journal_locked',
];

const NO_SESSION: Verdict = { code: 'automation_session_owner_unavailable' };

/** Reads an attempt's session, and makes up any copy that a crash has kept from the run's journal. */
export async function gather(ledger: Ledger, stepId: string): Promise<Evidence | undefined> {
  const { setup, run } = ledger;
  const sessionId = stepSessionIdOf(run.id, stepId);
  const events = await eventsOf(setup, sessionId);
  if (isForeign(sessionId, events)) return undefined;
  await ledger.copy(stepId, events);
  return { events, receipts: events.length > 0 ? await setup.records.receipts(sessionId) : [] };
}

/** Records how an attempt ended. An action in doubt outweighs whatever else can be said. */
export function endAttempt(
  ledger: Ledger,
  step: string,
  given: Verdict,
  { receipts }: Pick<Evidence, 'receipts'> = { receipts: [] },
): Promise<void> {
  const { spent, terms } = ledger.run;
  const roomBytes = terms.definition.limits.maxArtifactBytes - spent.artifactBytes;
  let verdict = given;
  if (ledger.step(step).doubts.size > 0) verdict = { code: 'automation_outcome_unknown' };
  else if ('result' in given && bytesOf(given.result) > roomBytes)
    verdict = { code: 'automation_artifact_budget_exhausted' };
  else if ('code' in given && given.code === 'automation_outcome_unknown')
    verdict = { code: 'automation_run_stopped' };
  return ledger.record({ kind: 'step_ended', step, verdict, receipts });
}

/** Nothing, if the store would not begin the session. It throws if the attempt can be resumed. */
async function runPrivately(
  ledger: Ledger,
  step: Step,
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

async function attempt(ledger: Ledger, context: InvocationContext, step: Step): Promise<void> {
  if (ledger.setup.isDraining) throw draining();
  const bound = await bind(ledger, step);
  if (!ledger.run.steps.has(step.id))
    await ledger.record({ kind: 'step_started', step: step.id, tainted: bound?.tainted === true });

  const before = await gather(ledger, step.id);
  // With its session gone, nothing could tell the step what it has done already.
  const isLost = before?.events.length === 0 && ledger.step(step.id).callIds.size > 0;
  if (!before || isLost) return endAttempt(ledger, step.id, NO_SESSION);
  if (!bound) return endAttempt(ledger, step.id, { code: 'automation_input_unavailable' }, before);
  const refusal = refusalOfNumbers(ledger, step);
  if (refusal) return endAttempt(ledger, step.id, refusal, before);
  if (!fitsWindow(ledger, step, bound))
    return endAttempt(ledger, step.id, { code: 'automation_agent_context_too_large' }, before);

  const ran = await runPrivately(ledger, step, bound, context.signal);
  const evidence = await gather(ledger, step.id);
  const verdict = ran && evidence ? judge(step, bound.inputs, ran, evidence) : NO_SESSION;
  return endAttempt(ledger, step.id, await inRunTerms(ledger, context, verdict), evidence);
}

/** Brings a step to its end, from wherever it stands, and removes its session. */
export async function attend(
  ledger: Ledger,
  context: InvocationContext,
  step: Step,
): Promise<void> {
  const { setup, run } = ledger;
  if (!run.steps.get(step.id)?.ended) await attempt(ledger, context, step);
  const sessionId = stepSessionIdOf(run.id, step.id);
  await removeSession(setup, sessionId).catch(async (error: unknown) => {
    const hasSucceeded = 'result' in (ledger.step(step.id).ended?.verdict ?? {});
    if (hasSucceeded && !ledger.halt) throw error;
    await traceCleanup(setup, sessionId, error);
  });
}
