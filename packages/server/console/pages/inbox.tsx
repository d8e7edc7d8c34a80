import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi, usePages } from '../api/hooks.ts';
import type { Pages } from '../api/hooks.ts';
import type { OpenRequest } from '../api/routes.ts';
import { Empty } from '../parts/empty.tsx';
import { Problem } from '../parts/problem.tsx';
import { RequestList } from '../requests/request-list.tsx';
import { path } from '../shell/page.ts';
import type { Page } from '../shell/page.ts';

const useInbox = (): Pages<'GET /v1/requests'> =>
  usePages('GET /v1/requests', { query: { limit: 25, count: 'true' } });

function Count(): ReactNode {
  const total = useInbox().first?.total ?? 0;
  return total > 0 && <span className="count">{total}</span>;
}

function Origin({ request }: { readonly request: OpenRequest }): ReactNode {
  const { sessionId, automationRunId: runId } = request;
  const input = runId ? undefined : { params: { id: sessionId } };
  const { data } = useApi('GET /v1/sessions/:id', input, { revalidateOnFocus: false });
  const address = runId ? path`/automations/runs/${runId}` : path`/sessions/${sessionId}`;
  return (
    <Link className="origin" href={address}>
      {data?.title ?? sessionId}
    </Link>
  );
}

function Inbox(): ReactNode {
  const { items, first, error, loadMore, refresh } = useInbox();
  const damaged = first?.damaged ?? [];
  return (
    <div className="narrow stack">
      <title>Inbox · Tollgate</title>
      <h1>Inbox</h1>
      <Problem error={error} />
      {damaged.map(({ sessionId, message }) => (
        <p key={sessionId} className="notice bad">
          The session <code>{sessionId}</code> cannot be read, so its requests are not shown.{' '}
          {message}
        </p>
      ))}
      <RequestList requests={items ?? []} onAnswered={refresh} Origin={Origin} />
      {items?.length === 0 && damaged.length === 0 && (
        <Empty title="Nothing needs you">
          Approvals, questions and unknown outcomes will appear here.
        </Empty>
      )}
      {loadMore && <button onClick={loadMore}>Show more</button>}
    </div>
  );
}

export const page: Page = {
  path: '/inbox',
  roles: ['approve'],
  link: { label: 'Inbox', order: 10, Badge: Count },
  View: Inbox,
};
