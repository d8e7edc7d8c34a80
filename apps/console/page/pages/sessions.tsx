import { useState } from 'react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { path, post } from '../api/client.ts';
import { useApi, usePages } from '../api/hooks.ts';
import type { ListedSession, Session } from '../api/shapes.ts';
import { Badge } from '../parts/badge.tsx';
import { Empty } from '../parts/empty.tsx';
import { MessageBox } from '../parts/message-box.tsx';
import { Problem } from '../parts/problem.tsx';
import { Ago } from '../parts/time.tsx';
import { sessionStateText } from '../session/wording.ts';
import { READERS } from '../shell/page.ts';
import type { Page } from '../shell/page.ts';
import { useHasRole } from '../shell/viewer.ts';

const ROWS_AT_A_TIME = 25;

function Row({ sessionId, updatedAt }: ListedSession): ReactNode {
  // The time in the address has the row fetched again only when its session has changed.
  const address = `${path`v1/sessions/${sessionId}`}#${updatedAt}`;
  const { data, error } = useApi<Session>(address, {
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
    const { sessionId } = await post<{ sessionId: string }>('v1/executions', { text }, key);
    navigate(path`/sessions/${sessionId}`);
  }
  return <MessageBox label="Task" hint="Give the agent a task" verb="Start" onSend={start} />;
}

function Sessions(): ReactNode {
  const { items, error, loadMore } = usePages<ListedSession>('v1/sessions?limit=1000');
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
