import type { ReactNode } from 'react';
import type { OpenRequest } from '../api/routes.ts';
import { Exact } from '../parts/exact.tsx';
import { Fact } from '../parts/facts.tsx';

/** The asides since the agent made a call, and its answers to them. */
export function SaidSince({
  request: { saidSince = [] },
}: {
  readonly request: OpenRequest;
}): ReactNode {
  if (saidSince.length === 0) return undefined;
  return (
    <figure className="said-since" aria-label="Said since">
      <figcaption className="quiet small">Said since</figcaption>
      <dl className="facts">
        {saidSince.map(({ role, by, text }, index) => (
          <Fact
            key={index}
            name={role === 'assistant' ? 'Agent' : <Exact>{by ? `User ${by}` : 'User'}</Exact>}
          >
            <Exact>{text}</Exact>
          </Fact>
        ))}
      </dl>
    </figure>
  );
}
