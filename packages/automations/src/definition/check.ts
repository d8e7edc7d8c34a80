import { defineCapability } from '@tollgate/toolset';
import { OptionError, parseOption } from '@tollgate/types/internal';
import { checkStep, INVALID } from './check-step.ts';
import type { Equipment, Place } from './check-step.ts';
import type { Automation, GraphNode, Step } from './checked.ts';
import { isOfType, isRequired } from './inputs.ts';
import { childrenOf, isStep, nodesOf, stepsOf } from './nodes.ts';
import { AutomationSchema, MAX_NODES } from './schema.ts';
import { scheduleFault } from './times.ts';

/** Each run's journal holds a copy. */
const MAX_DEFINITION_BYTES = 256 * 1024;

interface PlacedNode {
  readonly node: GraphNode;
  readonly place: Place;
  /** The steps that have ended whenever this node starts. */
  readonly earlier: readonly Step[];
}

function* placeNodes(placed: PlacedNode): Generator<PlacedNode> {
  yield placed;
  const { node, place } = placed;
  const key = node.type === 'sequence' ? 'nodes' : 'branches';
  let { earlier } = placed;
  for (const [index, child] of childrenOf(node).entries()) {
    yield* placeNodes({ node: child, place: [...place, key, index], earlier });
    if (node.type === 'sequence') earlier = [...earlier, ...stepsOf(child)];
  }
}

function checkTrigger({ trigger, limits }: Automation, now: number): void {
  const fault = trigger !== 'manual' && scheduleFault(trigger, limits.maxRunsPerDay, now);
  if (fault) throw new OptionError(INVALID, ['trigger', fault.key], fault.problem);
}

function checkDeclaredInputs({ inputs, trigger }: Automation): void {
  for (const [name, input] of Object.entries(inputs)) {
    if (input.default !== undefined && !isOfType(input, input.default)) {
      const problem = `must be of the type ${input.type}.`;
      throw new OptionError(INVALID, ['inputs', name, 'default'], problem);
    }
    if (trigger !== 'manual' && isRequired(input)) {
      const problem = 'a scheduled run is given no inputs; add a default, or optional: true.';
      throw new OptionError(INVALID, ['inputs', name], problem);
    }
  }
}

async function checkGraph(setup: Equipment, automation: Automation): Promise<void> {
  const ids = new Set<string>();
  let count = 0;
  const root = { node: automation.body, place: ['body'], earlier: [] };
  for (const { node, place, earlier } of placeNodes(root)) {
    if (++count > MAX_NODES) {
      const problem = `there are ${nodesOf(root.node).length} nodes, and the most is ${MAX_NODES}.`;
      throw new OptionError(INVALID, place, problem);
    }
    if (!isStep(node)) continue;
    if (ids.has(node.id))
      throw new OptionError(INVALID, [...place, 'id'], `another step is named "${node.id}".`);
    ids.add(node.id);
    await checkStep({ setup, automation, earlier, place }, node);
  }
}

/** Checks a definition against the tools and the policy, or throws its first fault with its place. */
export async function checkDefinition(setup: Equipment, definition: unknown): Promise<Automation> {
  const text = JSON.stringify(parseOption(AutomationSchema, definition, INVALID, []));
  if (Buffer.byteLength(text) > MAX_DEFINITION_BYTES)
    throw new OptionError(INVALID, [], 'The definition is over 256 KiB. Pass data as inputs.');
  const automation = JSON.parse(text) as Automation;
  checkTrigger(automation, setup.now());
  checkDeclaredInputs(automation);
  defineCapability(automation.capabilities);
  await checkGraph(setup, automation);
  return automation;
}
