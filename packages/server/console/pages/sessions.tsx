import { useState } from 'react';
import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';
import { call } from '../api/client.ts';
import { usePages } from '../api/hooks.ts';
import type { Item } from '../api/routes.ts';
import { Badge } from '../parts/badge.tsx';
import { Empty } from '../parts/empty.tsx';
import { MessageBox } from '../parts/message-box.tsx';
import { Problem } from '../parts/problem.tsx';
import { Ago } from '../parts/time.tsx';
import { listedStateText } from '../session/wording.ts';
import { path, READERS } from '../shell/page.ts';
import type { Page } from '../shell/page.ts';
import { useHasRole } from '../shell/viewer.ts';

const ROWS_AT_A_TIME = 25;

function Row(session: Item<'GET /v1/sessions'>): ReactNode {
  const { sessionId, title, startedAt } = session;
  return (
    <li>
      <Link href={path`/sessions/${sessionId}`}>
        <span className="title">{title || sessionId}</span>
        <Badge>{listedStateText(session)}</Badge>
        <Ago time={startedAt} />
      </Link>
    </li>
  );
}

/** Only whole words are found, so nothing is asked until Enter, or until the box is emptied. */
function Search({ onSearch }: { readonly onSearch: (text: string) => void }): ReactNode {
  return (
    <input
      type="search"
      aria-label="Search"
      placeholder="Search by whole words, and press Enter"
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && onSearch(currentTarget.value)}
      onChange={({ target }) => target.value === '' && onSearch('')}
    />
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
  const [search, setSearch] = useState('');
  const query = { search, limit: ROWS_AT_A_TIME };
  const { items, error, loadMore } = usePages('GET /v1/sessions', { query });
  return (
    <div className="narrow stack">
      <title>Sessions · Tollgate</title>
      <h1>Sessions</h1>
      {useHasRole('run') && <Start />}
      <Search onSearch={setSearch} />
      <Problem error={error} />
      {items?.length === 0 &&
        (search === '' ? (
          <Empty title="No sessions yet">Each task that is started will appear here.</Empty>
        ) : (
          <Empty title="Nothing found">No session has all of those words.</Empty>
        ))}
      {items && items.length > 0 && (
        <ul className="card list">
          {items.map((session) => (
            <Row key={session.sessionId} {...session} />
          ))}
        </ul>
      )}
      {loadMore && <button onClick={loadMore}>Show more</button>}
    </div>
  );
}

export const page: Page = {
  path: '/sessions',
  roles: READERS,
  link: { label: 'Sessions', order: 20 },
  View: Sessions,
};
