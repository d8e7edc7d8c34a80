import type { Runtime } from '@tollgate/runtime';
import { sessionOfRequest } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import type { WaitingRequest } from '@tollgate/types';
import { AUTOMATION_IDS } from '@tollgate/types/internal';
import type { Caller } from './caller.ts';
import { withoutLocation } from './findings.ts';
import { scopeOf } from './listing.ts';
import type { Asked, Counted } from './listing.ts';
import { isAutomation, reachedSession } from './reach.ts';
import type { Tenancy } from './tenancy.ts';

type Damage = Awaited<ReturnType<Runtime['requests']>>['damaged'][number];
type Listed = WaitingRequest & { readonly automationRunId?: string };

/** Finds a request's session among a caller's. */
export async function sessionAsking(
  runtime: Runtime,
  caller: Caller,
  id: string,
): Promise<Tenancy> {
  const session = await reachedSession(runtime, caller, sessionOfRequest(id) ?? '');
  if (session) return session;
  throw new TollgateError('request_not_found', 'There is no such request. List the open ones.');
}

/** A page of open requests, oldest first. A session that cannot be read hides none of the others'. */
export async function openRequests(
  runtime: Runtime,
  caller: Caller,
  { count, ...asked }: Asked<'requests'>,
  onDamaged: (damage: Damage) => void,
): Promise<Counted<Listed> & { readonly damaged: Damage[] }> {
  const query = { ...asked, ...(await scopeOf(runtime, caller, asked)) };
  const page = await runtime.requests(query);
  const items: Listed[] = [];
  for (const request of page.items) {
    // The index has only found it. Whether it is the caller's to answer, its own journal says.
    const session = await reachedSession(runtime, caller, sessionOfRequest(request.id) ?? '');
    if (!session) continue;
    const automationRunId = isAutomation(session) ? session.sessionId : undefined;
    items.push({ ...request, automationRunId });
  }
  const damaged = page.damaged.filter(
    ({ sessionId }) => caller.automations ?? !sessionId.startsWith(AUTOMATION_IDS),
  );
  damaged.forEach(onDamaged);
  return {
    items,
    next: page.next,
    total: count ? await runtime.count('requests', query) : undefined,
    damaged: damaged.map(withoutLocation),
  };
}
