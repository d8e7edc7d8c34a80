import type { DecisionReceipt, RunResult } from '@tollgate/runtime';
import { faultIn } from '@tollgate/toolset/internal';
import type { Json, JsonObject } from '@tollgate/types';
import { parseJson, quoteNumbers } from '@tollgate/types/internal';
import { compileCheck } from '../definition/check-step.ts';
import type { AgentStep, ToolStep } from '../definition/checked.ts';
import { closedCode } from '../ledger/failure-codes.ts';
import type { StepState, Verdict } from '../ledger/state.ts';

const ONLY_A_PART =
  'The call ran, but its result is too long to be kept whole. Ask for less in one step.';

/** The call has succeeded, so a number that is too long is kept as text, until a binding needs it. */
function parseResult(text: string): Verdict {
  const result = parseJson(text) === undefined ? undefined : parseJson(quoteNumbers(text));
  const isStorable = result !== undefined && faultIn(result) === undefined;
  return isStorable ? { result } : { code: 'automation_result_invalid' };
}

export function judgeCall(
  step: ToolStep,
  { outcome }: StepState,
  [receipt]: readonly DecisionReceipt[],
): Verdict {
  if (receipt?.outcome.status === 'success' && outcome?.status === 'success') {
    if (outcome.partial) return { code: 'automation_result_invalid', detail: ONLY_A_PART };
    return step.result.type === 'json' ? parseResult(outcome.output) : { result: outcome.output };
  }
  // With no receipt it asks, which a granted call does only after a sibling's unknown outcome.
  if (!receipt) return { code: 'automation_run_stopped' };
  const { rejection } = receipt.governance;
  if (rejection === 'schema_validation_failed') return { code: 'automation_input_unavailable' };
  return { code: rejection ? 'automation_operation_unavailable' : 'automation_tool_failed' };
}

/** A check that cannot be evaluated for a result has not accepted it. */
function accepts(check: string, result: Json, inputs: JsonObject): boolean {
  try {
    return compileCheck(check)({ result, inputs });
  } catch {
    return false;
  }
}

/** Judges an agent step by its receipts, and only then by what it says. */
export function judgeAnswer(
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
