import type { RunView } from '@tollgate/automations';
import { useState } from 'react';
import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { call } from '../api/client.ts';
import { useAction, useApi } from '../api/hooks.ts';
import { Graph } from '../automations/graph.tsx';
import { StepDetails } from '../automations/step-details.tsx';
import { Badge } from '../parts/badge.tsx';
import { Problem } from '../parts/problem.tsx';
import { READERS } from '../shell/page.ts';
import type { Page } from '../shell/page.ts';
import { useHasRole } from '../shell/viewer.ts';

const RUNNING_POLL_MS = 1000;

/** A run that has ended can still have a step that is being closed. */
const pollMsOf = (run: RunView | undefined): number =>
  !run || run.status === 'running' || run.steps.some(({ state }) => state === 'running')
    ? RUNNING_POLL_MS
    : 0;

function OneRun({ runId }: { readonly runId: string }): ReactNode {
  const params = { id: runId };
  const { data: run, error } = useApi(
    'GET /v1/automation-runs/:id',
    { params },
    { refreshInterval: pollMsOf },
  );
  const [chosenId, choose] = useState<string>();
  const cancelling = useAction();
  const mayRun = useHasRole('run');
  if (!run) return <Problem error={error} />;

  const { automation, revision, status, skipped, failure, body, steps } = run;
  const cancel = (): void =>
    cancelling.run(() => call('POST /v1/automation-runs/:id/cancel', { params }));
  const chosen =
    steps.find(({ id }) => id === chosenId) ??
    steps.find(({ state }) => state === 'failed') ??
    steps.findLast(({ state }) => state === 'running' || state === 'succeeded');
  return (
    <div className="narrow stack">
      <title>{`${automation} · Tollgate`}</title>
      <header className="session-heading">
        <h1>{automation}</h1>
        {mayRun && status === 'running' && <button onClick={cancel}>Cancel run</button>}
        <p className="row" role="status">
          <Badge>{skipped ? `skipped: ${skipped.replace('_', ' ')}` : status}</Badge>
          <span className="quiet">revision {revision}</span>
          <code className="quiet">{runId}</code>
        </p>
      </header>
      <Problem error={cancelling.error ?? error} />
      {failure && failure.code !== chosen?.failure?.code && (
        <p className="notice bad">{failure.message}</p>
      )}
      <div className="card graph">
        <Graph node={body} steps={steps} chosenId={chosen?.id} onChoose={choose} />
      </div>
      {chosen && <StepDetails step={chosen} />}
    </div>
  );
}

function RunPage(): ReactNode {
  const { id = '' } = useParams<{ id?: string }>();
  // The router decodes all but the reserved characters, and an id has colons.
  const runId = id.replace(/%3A/gi, ':');
  return <OneRun key={runId} runId={runId} />;
}

export const page: Page = { path: '/automations/runs/:id', roles: READERS, View: RunPage };
