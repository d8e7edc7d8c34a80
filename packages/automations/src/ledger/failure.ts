import type { GraphNode } from '../definition/checked.ts';
import { childrenOf, isStep } from '../definition/nodes.ts';
import type { FailureCode } from './failure-codes.ts';
import type { RunState } from './state.ts';

/** A failure, and the step that it came from. */
export interface StepFailure {
  readonly code: FailureCode;
  readonly detail?: string;
  readonly step: string;
}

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
