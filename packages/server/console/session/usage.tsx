import type { RuntimeEvent, Spending } from '@tollgate/types';
import type { ReactNode } from 'react';

type Spent = Pick<Spending, 'usage'> & Partial<Spending>;

function totalsOf(events: readonly RuntimeEvent[]): Record<string, number | string> {
  const spendings = events.flatMap((event): Spent[] => {
    if ('usage' in event) return [event];
    return event.type === 'call_finished' && event.child ? [event.child.spent] : [];
  });
  const sum = (of: (spending: Spent) => number): number =>
    spendings.reduce((total, spending) => total + of(spending), 0);
  const cost = sum((spending) => spending.cost ?? 0);
  const missing = new Set(spendings.flatMap(({ missingPrices = [] }) => missingPrices));
  const note = spendings.some(({ usage }) => usage.estimated) ? ' (estimated)' : '';
  return {
    [`Tokens in${note}`]: sum(({ usage }) => usage.inputTokens),
    [`Tokens out${note}`]: sum(({ usage }) => usage.outputTokens),
    'Tool calls': new Set(
      events.flatMap((event) => (event.type === 'call_started' ? [event.callId] : [])),
    ).size,
    ...(missing.size > 0
      ? { 'Missing prices': [...missing].join(', ') }
      : cost > 0 && { [`Cost${note}`]: cost }),
  };
}

/** What a session has used. Tokens and cost include the subagents that have finished. */
export function Usage({ events }: { readonly events: readonly RuntimeEvent[] }): ReactNode {
  return (
    <section className="card stack" aria-label="Usage">
      <h2>Usage</h2>
      <dl className="figures">
        {Object.entries(totalsOf(events)).map(([name, value]) => (
          <div key={name}>
            <dt className="quiet small">{name}</dt>
            <dd>{value.toLocaleString(undefined, { maximumFractionDigits: 4 })}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
