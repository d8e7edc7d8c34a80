import type { AutomationSummary, RunSummary } from '@tollgate/automations';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { POLL_INTERVAL_MS, useApi, usePages } from '../api/hooks.ts';
import { Badge } from '../parts/badge.tsx';
import { Empty } from '../parts/empty.tsx';
import { Problem } from '../parts/problem.tsx';
import { Ago } from '../parts/time.tsx';
import { path, READERS } from '../shell/page.ts';
import type { Page } from '../shell/page.ts';

function Row({ id, revision, trigger, status, skipped, startedAt }: RunSummary): ReactNode {
  return (
    <li>
      <Link href={path`/automations/runs/${id}`}>
        <span className="title">
          {trigger.type === 'manual' ? `Started by ${trigger.by.id}` : 'Scheduled'}{' '}
          <span className="quiet">· revision {revision}</span>
        </span>
        <Badge>{skipped ? `skipped: ${skipped.replace('_', ' ')}` : status}</Badge>
        <Ago time={startedAt} />
      </Link>
    </li>
  );
}

function OneAutomation({
  name,
  revision,
  definition,
  grant,
  nextAt,
}: AutomationSummary): ReactNode {
  const { items, error, loadMore } = usePages('GET /v1/automations/:name/runs', {
    params: { name },
    query: { limit: 5 },
  });
  return (
    <section className="stack" aria-label={name}>
      <header className="row">
        <h2>{name}</h2>
        <Badge tone={grant ? 'good' : 'attention'}>
          {grant ? `granted by ${grant.by.id}` : 'not granted'}
        </Badge>
        <span className="quiet small">
          revision {revision}
          {nextAt !== undefined && ` · next ${new Date(nextAt).toLocaleString()}`}
        </span>
      </header>
      <p className="prose quiet">{definition.objective}</p>
      <Problem error={error} />
      {items && items.length > 0 && (
        <ul className="card list">
          {items.map((run) => (
            <Row key={run.id} {...run} />
          ))}
        </ul>
      )}
      {loadMore && <button onClick={loadMore}>Show more</button>}
    </section>
  );
}

function Automations(): ReactNode {
  const { data, error } = useApi('GET /v1/automations', {}, { refreshInterval: POLL_INTERVAL_MS });
  return (
    <div className="narrow stack">
      <title>Automations · Tollgate</title>
      <h1>Automations</h1>
      <Problem error={error} />
      {data?.items.length === 0 && (
        <Empty title="No automations yet">
          Add one with <code>tollgate automation publish</code>.
        </Empty>
      )}
      {data?.items.map((automation) => (
        <OneAutomation key={automation.name} {...automation} />
      ))}
    </div>
  );
}

export const page: Page = {
  path: '/automations',
  roles: READERS,
  link: { label: 'Automations', order: 30 },
  View: Automations,
};
