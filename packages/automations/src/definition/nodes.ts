import type { GraphNode, Step } from './checked.ts';

export const isStep = (node: GraphNode): node is Step =>
  node.type === 'tool' || node.type === 'agent';

export function childrenOf(node: GraphNode): readonly GraphNode[] {
  if (isStep(node)) return [];
  return node.type === 'sequence' ? node.nodes : node.branches;
}

/** A node and all that is under it, in the order of the definition. */
export const nodesOf = (node: GraphNode): GraphNode[] => [
  node,
  ...childrenOf(node).flatMap(nodesOf),
];

export const stepsOf = (node: GraphNode): Step[] => nodesOf(node).filter(isStep);

export const toolsOf = (step: Step): string[] =>
  step.type === 'tool' ? [step.tool] : Object.keys(step.tools);
