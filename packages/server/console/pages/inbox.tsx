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

const useInbox = (): Pages<OpenRequest> => usePages('GET /v1/requests', { query: { limit: 25 } });

function Count(): ReactNode {
  const { items = [], loadMore } = useInbox();
  return (
    items.length > 0 && <span className="count">{`${items.length}${loadMore ? '+' : ''}`}</span>
  );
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
  const { items, error, loadMore, refresh } = useInbox();
  return (
    <div className="narrow stack">
      <title>Inbox · Tollgate</title>
      <h1>Inbox</h1>
      <Problem error={error} />
      <RequestList requests={items ?? []} onAnswered={refresh} Origin={Origin} />
      {items?.length === 0 && (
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
