import type { Runtime } from '@tollgate/runtime';
import { sessionOfRequest } from '@tollgate/runtime/internal';
import { TollgateError } from '@tollgate/types';
import type { WaitingRequest } from '@tollgate/types';
import { AUTOMATION_IDS, ifMissing } from '@tollgate/types/internal';
import type { Caller } from './caller.ts';
import { withoutLocation } from './findings.ts';
import { scopeOf } from './listing.ts';
import type { Asked, Counted } from './listing.ts';
import { isAutomation, reachedSession } from './reach.ts';
import type { Tenancy } from './tenancy.ts';

type Damage = Awaited<ReturnType<Runtime['requests']>>['damaged'][number];
type Listed = WaitingRequest & { readonly automationRunId?: string };

const requestNotFound = (): TollgateError =>
  new TollgateError('request_not_found', 'There is no such request. List the open ones.');

/** Finds a request's session among a caller's. */
export async function sessionAsking(
  runtime: Runtime,
  caller: Caller,
  id: string,
): Promise<Tenancy> {
  const session = await reachedSession(runtime, caller, sessionOfRequest(id) ?? '');
  if (session) return session;
  throw requestNotFound();
}

const listed = (request: WaitingRequest, session: Tenancy): Listed => ({
  ...request,
  automationRunId: isAutomation(session) ? session.sessionId : undefined,
});

/** One request as the list gives it, if it is still open. */
export async function openRequest(runtime: Runtime, caller: Caller, id: string): Promise<Listed> {
  const session = await sessionAsking(runtime, caller, id);
  const open = (await runtime.waiting(session.sessionId).catch(ifMissing)) ?? [];
  const request = open.find((one) => one.id === id);
  if (request) return listed(request, session);
  throw requestNotFound();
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
    if (session) items.push(listed(request, session));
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
