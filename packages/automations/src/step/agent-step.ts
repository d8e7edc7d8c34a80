import type { DecisionReceipt, InvocationContext, RunRequest, RunResult } from '@tollgate/runtime';
import { isInterruption } from '@tollgate/runtime/internal';
import { receivedSchema } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { Json, JsonObject } from '@tollgate/types';
import { codeOf, messageOf } from '@tollgate/types/internal';
import { compileCheck } from '../definition/check.ts';
import type { AgentStep } from '../definition/checked.ts';
import type { Bound } from '../ledger/bindings.ts';
import { closedCode } from '../ledger/failure-codes.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { resultOf } from '../ledger/state.ts';
import type { Verdict } from '../ledger/state.ts';
import { eventsOf } from '../registry/records.ts';
import { stepSessionIdOf } from '../registry/session-ids.ts';
import { agentRunner } from './agent-runner.ts';
import { assignmentOf, fitsWindow } from './assignment.ts';
import { beginAttempt, NO_SESSION } from './attempt.ts';
import { openPrivateSession, removeSession, traceCleanup } from './private-session.ts';
import { callerOf } from './rights.ts';

/** A check that cannot be evaluated for a result has not accepted it. */
function accepts(check: string, result: Json, inputs: JsonObject): boolean {
  try {
    return compileCheck(check)({ result, inputs });
  } catch {
    return false;
  }
}

/** Judges an agent step by its receipts, and only then by what it says. */
function judgeAnswer(
  step: AgentStep,
  inputs: JsonObject,
  { status, failure, finalOutput = '', output }: RunResult,
  receipts: readonly DecisionReceipt[],
): Verdict {
  if (status !== 'completed') return { code: closedCode(failure?.class) };
  const done = receipts.filter(({ outcome }) => outcome.status === 'success');
  const isMissing = ([name, usage]: [string, string]): boolean =>
    usage === 'required' && !done.some(({ tool }) => tool === name);
  if (Object.entries(step.tools).some(isMissing))
    return { code: 'automation_required_operation_missing' };
  if (step.result.type === 'text') return { result: finalOutput };
  const result = output as Json;
  const isAccepted = step.result.checks.every((check) => accepts(check, result, inputs));
  return isAccepted ? { result } : { code: 'automation_result_rejected' };
}

/** Its invocation id is fixed, so asking for this again resumes the session. */
function requestFor({ run }: Ledger, step: AgentStep, bound: Bound): RunRequest {
  const sessionId = stepSessionIdOf(run.id, step.id);
  return {
    sessionId,
    invocationId: sessionId,
    source: 'automation',
    branch: step.id,
    authority: { caller: callerOf(run) },
    text: assignmentOf(run.terms.definition.objective, step, bound.inputs),
    attachments: bound.attachments,
    tainted: bound.tainted || undefined,
    output: 'schema' in step.result ? receivedSchema(step.result.schema, 'stored') : undefined,
  };
}

/** Nothing, if the store would not begin the session. It throws if the attempt can be resumed. */
async function runSession(
  ledger: Ledger,
  step: AgentStep,
  request: RunRequest,
): Promise<RunResult | undefined> {
  const { setup, run } = ledger;
  const session = openPrivateSession(setup.journal, (events) => ledger.copy(step.id, events));
  try {
    const result = await agentRunner(ledger, step, session.journal).run(request);
    if (session.faults.length > 0) throw session.faults[0];
    const { class: cause = '', message = '' } = result.failure ?? {};
    if (isInterruption(cause)) throw new TollgateError(cause, message);
    return result;
  } catch (error) {
    if (isInterruption(codeOf(error) ?? '')) throw error;
    const events = await eventsOf(setup, stepSessionIdOf(run.id, step.id));
    if (events.length > 0) throw error;
    setup.warn(`${run.id}, step ${step.id}: ${messageOf(error)}`);
    return undefined;
  } finally {
    await session.close();
  }
}

async function carryOut(
  ledger: Ledger,
  context: InvocationContext,
  step: AgentStep,
): Promise<void> {
  const attempt = await beginAttempt(ledger, context, step);
  if (!attempt) return;
  if (!fitsWindow(ledger, step, attempt))
    return attempt.refuse({ code: 'automation_agent_context_too_large' });
  // A sweep deletes only the sessions of steps that the run's journal knows of.
  await context.flush();
  const request = { ...requestFor(ledger, step, attempt), abortSignal: context.signal };
  const answer = await runSession(ledger, step, request);
  return attempt.conclude((receipts) =>
    answer ? judgeAnswer(step, attempt.inputs, answer, receipts) : NO_SESSION,
  );
}

/** Brings an agent step to its end, from wherever it stands, and then removes its session. */
export async function attendAgentStep(
  ledger: Ledger,
  context: InvocationContext,
  step: AgentStep,
): Promise<void> {
  await carryOut(ledger, context, step);
  const { setup, run } = ledger;
  const sessionId = stepSessionIdOf(run.id, step.id);
  await removeSession(setup, sessionId).catch(async (error: unknown) => {
    if (resultOf(run, step.id) !== undefined && !ledger.halt) throw error;
    await traceCleanup(setup, sessionId, error);
  });
}
