import type { ReactNode } from 'react';
import { SWRConfig } from 'swr';
import type { SWRConfiguration } from 'swr';
import { Router } from 'wouter';
import { useHashLocation } from 'wouter/use-hash-location';
import { POLL_INTERVAL_MS, useApi } from '../api/hooks.ts';
import { useToken } from '../api/token.ts';
import { Problem } from '../parts/problem.tsx';
import { Frame } from './frame.tsx';
import { SignIn } from './sign-in.tsx';
import { Viewer } from './viewer.ts';

const FETCHING: SWRConfiguration = {
  // Each token has a cache of its own.
  provider: () => new Map(),
  // A steady pace, so that the page is back as soon as a restarted server is.
  onErrorRetry: (_error, _key, _options, revalidate) =>
    void setTimeout(() => void revalidate(), POLL_INTERVAL_MS),
};

function SignedIn(): ReactNode {
  const { data: me, error } = useApi('GET /v1/me', {});
  if (!me) return <Problem error={error} />;
  return (
    <Viewer value={me}>
      <Router hook={useHashLocation}>
        <Frame />
      </Router>
    </Viewer>
  );
}

export function App(): ReactNode {
  const token = useToken();
  if (token === null) return <SignIn />;
  return (
    <SWRConfig key={token} value={FETCHING}>
      <SignedIn />
    </SWRConfig>
  );
}
