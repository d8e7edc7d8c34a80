// The application's own sign-in. It is most often a cookie, which a browser also sends for the pages
// of other sites.
import type { Identity } from '@tollgate/host/internal/callers';
import { TollgateError } from '@tollgate/types';
import { AttributesOption, DEFAULT_TENANT, Tenant } from '@tollgate/types/internal';
import { z } from 'zod';
import type { Exchange } from '../http/exchange.ts';
import { Name, ONE_WORKSPACE } from '../options.ts';
import type { Settings } from '../options.ts';

const SignedIn = z.object({
  id: Name,
  roles: z.array(Name),
  tenant: Tenant.default(DEFAULT_TENANT),
  attributes: AttributesOption.default({}),
  expiresAt: z.number().optional(),
});

/** A page can neither set nor hide these headers, and a request with neither is no browser's. */
function isFromElsewhere({ headers, url }: Request, allowed: readonly string[]): boolean {
  const [site, origin] = [headers.get('sec-fetch-site'), headers.get('origin')];
  if (origin !== null && allowed.includes(origin)) return false;
  if (site !== null) return site !== 'same-origin' && site !== 'none';
  // Over plain HTTP, a browser sends only its origin.
  const host = headers.get('x-forwarded-host') ?? headers.get('host') ?? new URL(url).host;
  return origin !== null && URL.parse(origin)?.host !== host;
}

/** Asks the application who makes a request. A wrong answer is its fault, so it goes to the log. */
export async function signedIn(
  { authenticate, cors, tokens }: Settings,
  sharesWorkspace: boolean,
  { request, context }: Exchange,
): Promise<Identity | undefined> {
  if (!authenticate) return undefined;
  if (isFromElsewhere(request, cors.origins)) {
    const message = 'A page of another origin may not ask this, unless `cors.origins` names it.';
    throw new TollgateError('origin_refused', message);
  }
  const given = await authenticate(request, context);
  if (!given) return undefined;
  const { data: identity, error } = SignedIn.safeParse(given);
  if (!identity) throw new Error(`authenticate gave no usable caller. ${z.prettifyError(error)}`);
  // Its tenants are not known at start-up, where those of tokens and JWTs are checked.
  if (sharesWorkspace && identity.tenant !== (tokens[0]?.tenant ?? DEFAULT_TENANT))
    throw new Error(`authenticate gave a tenant that the runtime cannot serve: ${ONE_WORKSPACE}`);
  return identity;
}
