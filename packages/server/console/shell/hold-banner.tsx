import type { ReactNode } from 'react';
import { POLL_INTERVAL_MS, useApi } from '../api/hooks.ts';

/** Says why everything asks, for as long as the store is on hold. */
export function HoldBanner(): ReactNode {
  const { data } = useApi('GET /v1/hold', {}, { refreshInterval: POLL_INTERVAL_MS });
  if (!data?.inForce) return undefined;
  return (
    <p className="notice attention hold" role="status">
      <strong>On hold.</strong> Every action asks until an operator lifts the hold. The store may
      have forgotten what it did, so check that an action has not happened before you approve it.{' '}
      {data.hold?.reason}
    </p>
  );
}
