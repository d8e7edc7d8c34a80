import type { ReactNode } from 'react';
import { useParams } from 'wouter';
import { idIn } from '../shell/page.ts';
import type { Page } from '../shell/page.ts';
import { Inbox } from './inbox.tsx';

function RequestPage(): ReactNode {
  const { id = '' } = useParams<{ id?: string }>();
  return <Inbox key={id} namedId={idIn(id)} />;
}

/** Where a webhook's link leads. */
export const page: Page = { path: '/requests/:id', roles: ['approve'], View: RequestPage };
