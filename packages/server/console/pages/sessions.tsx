import { useState } from 'react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { call } from '../api/client.ts';
import { useApi, usePages } from '../api/hooks.ts';
import type { Item } from '../api/routes.ts';
import { Badge } from '../parts/badge.tsx';
import { Empty } from '../parts/empty.tsx';
import { MessageBox } from '../parts/message-box.tsx';
import { Problem } from '../parts/problem.tsx';
import { Ago } from '../parts/time.tsx';
import { sessionStateText } from '../session/wording.ts';
import { path, READERS } from '../shell/page.ts';
import type { Page } from '../shell/page.ts';
import { useHasRole } from '../shell/viewer.ts';

const ROWS_AT_A_TIME = 25;

function Row({ sessionId, updatedAt }: Item<'GET /v1/sessions'>): ReactNode {
  const input = { params: { id: sessionId } };
  const { data, error } = useApi('GET /v1/sessions/:id', input, {
    version: updatedAt,
    keepPreviousData: true,
    revalidateOnFocus: false,
  });
  const isBroken = error && !error.isPassing;
  return (
    <li>
      <Link href={path`/sessions/${sessionId}`}>
        <span className="title">{data?.title ?? sessionId}</span>
        {isBroken ? (
          <Badge tone="bad">unreadable</Badge>
        ) : (
          data && <Badge>{sessionStateText(data)}</Badge>
        )}
        <Ago time={updatedAt} />
      </Link>
    </li>
  );
}

function Start(): ReactNode {
  const [, navigate] = useLocation();
  async function start(text: string, key: string): Promise<void> {
    const { sessionId } = await call('POST /v1/executions', {
      headers: { 'idempotency-key': key },
      body: { text },
    });
    navigate(path`/sessions/${sessionId}`);
  }
  return <MessageBox label="Task" hint="Give the agent a task" verb="Start" onSend={start} />;
}

function Sessions(): ReactNode {
  const { items, error, loadMore } = usePages('GET /v1/sessions', { query: { limit: 1000 } });
  const [shown, setShown] = useState(ROWS_AT_A_TIME);
  const sessions = items?.toSorted((one, other) => other.updatedAt - one.updatedAt) ?? [];
  return (
    <div className="narrow stack">
      <title>Sessions · Tollgate</title>
      <h1>Sessions</h1>
      {useHasRole('run') && <Start />}
      <Problem error={error} />
      {loadMore && (
        <p className="row quiet">
          These are the latest among the first {sessions.length.toLocaleString()} by id.
          <button onClick={loadMore}>Look through more</button>
        </p>
      )}
      {items?.length === 0 && (
        <Empty title="No sessions yet">Each task that is started will appear here.</Empty>
      )}
      {sessions.length > 0 && (
        <ul className="card list">
          {sessions.slice(0, shown).map((session) => (
            <Row key={session.sessionId} {...session} />
          ))}
        </ul>
      )}
      {sessions.length > shown && (
        <button onClick={() => setShown(shown + ROWS_AT_A_TIME)}>Show more</button>
      )}
    </div>
  );
}

export const page: Page = {
  path: '/sessions',
  roles: READERS,
  link: { label: 'Sessions', order: 20 },
  View: Sessions,
};
