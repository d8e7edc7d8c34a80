import type { StepView } from '@tollgate/automations';
import type { ReactNode } from 'react';
import { Badge } from '../parts/badge.tsx';
import { Arguments } from '../parts/facts.tsx';
import { ReceiptCard } from '../session/receipts.tsx';
import { stateOf } from './graph.tsx';

/** One step's result or failure, and its receipts. */
export function StepDetails({ step }: { readonly step: StepView }): ReactNode {
  const { id, result, failure, unknown, receipts } = step;
  return (
    <section className="stack" aria-label={`Step ${id}`}>
      <header className="row">
        <h2>{id}</h2>
        <Badge>{stateOf(step)}</Badge>
      </header>
      {failure && (
        <p className="notice bad">
          {failure.message} <code>{failure.code}</code>
        </p>
      )}
      {unknown.map(({ tool, idempotencyKey }) => (
        <p key={idempotencyKey} className="notice attention">
          Look for <code>{tool}</code> downstream, under the key <code>{idempotencyKey}</code>.
        </p>
      ))}
      {result !== undefined && <Arguments args={{ result }} />}
      {receipts.map((receipt) => (
        <ReceiptCard key={receipt.id} receipt={receipt} />
      ))}
    </section>
  );
}
