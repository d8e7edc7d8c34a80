import { hash, randomBytes } from 'node:crypto';
import type { Automations } from '@tollgate/automations';
import type { Caller, Identity, Role } from '@tollgate/host/internal/callers';
import { DEFAULT_TENANT } from '@tollgate/types/internal';
import type { Settings } from '../options.ts';
import { unauthenticated } from './access.ts';
import { jwtCallers } from './jwt.ts';

/** Finds the caller behind a request, or throws. */
export type Authenticate = (request: Request) => Promise<Caller>;

/**
 * The one token of a server that was given no way to know its callers. It is printed, and is what a
 * first agent is handed, so it can neither erase, nor restore, nor lift a hold.
 */
export const generateToken = (): Settings['tokens'][number] => ({
  token: `tg_${randomBytes(24).toString('hex')}`,
  caller: 'admin',
  tenant: DEFAULT_TENANT,
  roles: ['run', 'approve', 'audit', 'monitor', 'correct'] satisfies Role[],
});

/** Whether more than one caller can sign in. A token that only reads metrics is nobody's. */
function hasSeveralCallers({ tokens, jwt }: Pick<Settings, 'tokens' | 'jwt'>): boolean {
  const callers = tokens
    .filter(({ roles }) => roles.some((role) => role !== 'monitor'))
    .map(({ tenant, caller }) => `${tenant}:${caller}`);
  return jwt !== undefined || new Set(callers).size > 1;
}

/** Tokens are looked up by digest, so the time that it takes says nothing of them. */
export function authenticator(
  { tokens, jwt }: Pick<Settings, 'tokens' | 'jwt'>,
  served: Automations | undefined,
): Authenticate {
  const byDigest = new Map<string, Identity>();
  for (const { token, caller: id, tenant, roles } of tokens) {
    byDigest.set(hash('sha256', token), { id, tenant, roles });
  }
  const fromJwt = jwt && jwtCallers(jwt);
  const isAlone = !hasSeveralCallers({ tokens, jwt });

  return async ({ headers }) => {
    const token = /^Bearer +(\S+)$/i.exec(headers.get('authorization') ?? '')?.[1];
    if (token === undefined)
      throw unauthenticated('Send the header "Authorization: Bearer TOKEN".');
    const caller = byDigest.get(hash('sha256', token)) ?? (await fromJwt?.(token));
    if (!caller) throw unauthenticated('The token is not valid.');
    const automations = caller.tenant === DEFAULT_TENANT ? served : undefined;
    return { ...caller, reach: isAlone ? 'tenant' : 'own', isAlone, automations };
  };
}
