import pLimit from 'p-limit';
import type { GraphNode, Step } from '../definition/checked.ts';
import { isStep, stepsOf } from '../definition/nodes.ts';
import { failureIn } from '../ledger/failure.ts';
import type { Ledger } from '../ledger/ledger.ts';
import { isUnknown } from '../ledger/state.ts';
import { receiptsOf } from '../step/attempt.ts';

/**
 * Takes each step that is due through `attend`, once. What is due follows from the ledger alone, so
 * a resumed run walks the same graph. If `attend` throws, nothing more starts, and the error is
 * raised once the steps in progress have settled.
 */
export async function walkGraph(
  ledger: Ledger,
  signal: AbortSignal,
  attend: (step: Step) => Promise<void>,
): Promise<void> {
  const { run } = ledger;
  const { body, limits } = run.terms.definition;
  const slots = pLimit(limits.maxConcurrentNodes);
  const attended = new Set<Step>();
  const errors: unknown[] = [];

  function isDue(step: Step, groups: readonly GraphNode[]): boolean {
    if (errors.length > 0 || attended.has(step)) return false;
    if (run.steps.has(step.id)) return true;
    return !signal.aborted && !ledger.halt && groups.every((group) => !failureIn(run, group));
  }

  async function visitStep(step: Step, groups: readonly GraphNode[]): Promise<void> {
    if (!isDue(step, groups)) return;
    attended.add(step);
    await attend(step).catch((error: unknown) => errors.push(error));
  }

  async function visit(node: GraphNode, groups: readonly GraphNode[]): Promise<void> {
    if (isStep(node)) return slots(visitStep, node, groups);
    const around = [...groups, node];
    if (node.type === 'sequence') for (const child of node.nodes) await visit(child, around);
    else await Promise.all(node.branches.map((branch) => visit(branch, around)));
  }

  // An interrupted action may turn out to be unknown, which must be found before others act.
  const inDoubt: Step[] = [];
  for (const step of stepsOf(body)) {
    const isOpen = run.steps.has(step.id) && !run.steps.get(step.id)?.ended;
    if (isOpen && (await receiptsOf(ledger, step.id))?.some(isUnknown)) inDoubt.push(step);
  }
  await Promise.all(inDoubt.map((step) => visit(step, [])));
  await visit(body, []);
  if (errors.length > 0) throw errors[0];
}
