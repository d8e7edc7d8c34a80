import type { DecisionReceipt, RunResult } from '@tollgate/runtime';
import { faultIn } from '@tollgate/toolset/internal';
import type { Json, JsonObject, RuntimeEvent } from '@tollgate/types';
import { parseJson, quoteNumbers } from '@tollgate/types/internal';
import { compileCheck } from '../definition/check-step.ts';
import type { AgentStep, Step, ToolStep } from '../definition/checked.ts';
import type { Verdict } from '../run/state.ts';
import { closedCode } from './failure-codes.ts';

/** What an attempt's session holds, once it has ended. */
export interface Evidence {
  readonly events: readonly RuntimeEvent[];
  readonly receipts: readonly DecisionReceipt[];
}

const ONLY_A_PART =
  'The call ran, but its result is too long to be kept whole. Ask for less in one step.';

/** The call has succeeded, so a number that is too long is kept as text, until a binding needs it. */
function parseResult(text: string): Verdict {
  const result = parseJson(text) === undefined ? undefined : parseJson(quoteNumbers(text));
  const isStorable = result !== undefined && faultIn(result) === undefined;
  return isStorable ? { result } : { code: 'automation_result_invalid' };
}

function judgeCall(step: ToolStep, { events, receipts }: Evidence): Verdict {
  const outcome = events.findLast((event) => event.type === 'call_finished')?.outcome;
  if (outcome?.status === 'success') {
    if (outcome.partial) return { code: 'automation_result_invalid', detail: ONLY_A_PART };
    return step.result.type === 'json' ? parseResult(outcome.output) : { result: outcome.output };
  }
  const rejection = receipts[0]?.governance.rejection;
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

function judgeAnswer(
  step: AgentStep,
  inputs: JsonObject,
  { finalOutput = '', output }: RunResult,
  { receipts }: Evidence,
): Verdict {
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

/** Judges a step by its receipts, and only then by what it says. */
export function judge(step: Step, inputs: JsonObject, ran: RunResult, evidence: Evidence): Verdict {
  if (ran.status !== 'completed') return { code: closedCode(ran.failure?.class) };
  return step.type === 'tool'
    ? judgeCall(step, evidence)
    : judgeAnswer(step, inputs, ran, evidence);
}
