import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { path } from '../api/client.ts';
import { useApi, usePages } from '../api/hooks.ts';
import type { Pages } from '../api/hooks.ts';
import type { OpenRequest, Session } from '../api/shapes.ts';
import { Empty } from '../parts/empty.tsx';
import { Problem } from '../parts/problem.tsx';
import { RequestList } from '../requests/request-list.tsx';
import type { Page } from '../shell/page.ts';

const useInbox = (): Pages<OpenRequest> => usePages('v1/requests?limit=25');

function Count(): ReactNode {
  const { items = [], loadMore } = useInbox();
  return (
    items.length > 0 && <span className="count">{`${items.length}${loadMore ? '+' : ''}`}</span>
  );
}

function Origin({ request }: { readonly request: OpenRequest }): ReactNode {
  const { sessionId, automationRunId: runId } = request;
  const { data } = useApi<Session>(runId ? undefined : path`v1/sessions/${sessionId}`, {
    revalidateOnFocus: false,
  });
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
