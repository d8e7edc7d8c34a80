import type { GraphNode, StepView } from '@tollgate/automations';
import type { ReactNode } from 'react';
import { Badge, toneOf } from '../parts/badge.tsx';
import './graph.css';

/** A step's state, in the words that the rest of the console uses. */
export const stateOf = ({ state }: StepView): string =>
  state === 'succeeded' ? 'done' : state.replace('_', ' ');

interface Drawing {
  readonly node: GraphNode;
  readonly steps: readonly StepView[];
  readonly chosenId: string | undefined;
  readonly onChoose: (id: string) => void;
}

/** A sequence runs down the page, and parallel branches stand side by side. */
export function Graph({ node, ...drawing }: Drawing): ReactNode {
  const skip = node.onFailure === 'skip' && <span className="quiet small">skipped on failure</span>;
  if ('id' in node) {
    const step = drawing.steps.find(({ id }) => id === node.id);
    const state = step ? stateOf(step) : 'pending';
    return (
      <button
        className={`graph-step ${toneOf(state)}`}
        aria-pressed={drawing.chosenId === node.id}
        onClick={() => drawing.onChoose(node.id)}
      >
        <span>{node.id}</span>
        <code className="quiet">{node.type === 'tool' ? node.tool : 'agent'}</code>
        <Badge>{state}</Badge>
        {skip}
      </button>
    );
  }
  const List = node.type === 'sequence' ? 'ol' : 'ul';
  const children = node.type === 'sequence' ? node.nodes : node.branches;
  return (
    <div className={`graph-group ${node.onFailure}`}>
      {skip}
      <List className={`graph-${node.type}`} aria-label={node.type}>
        {children.map((child, index) => (
          <li key={index}>
            <Graph node={child} {...drawing} />
          </li>
        ))}
      </List>
    </div>
  );
}
