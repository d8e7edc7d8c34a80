import { hash, randomBytes } from 'node:crypto';
import { DEFAULT_TENANT } from '@tollgate/host/internal';
import type { Settings } from '../options.ts';
import { ROLES, unauthenticated } from './caller.ts';
import type { Caller } from './caller.ts';
import { jwtCallers } from './jwt.ts';

/** Finds the caller behind an `Authorization` header, or throws. */
export type Authenticate = (header: string | undefined) => Promise<Caller>;

/** The one token of a server that was given no way to know its callers. */
export const generateToken = (): Settings['tokens'][number] => ({
  token: `tg_${randomBytes(24).toString('hex')}`,
  caller: 'admin',
  tenant: DEFAULT_TENANT,
  roles: [...ROLES],
});

/** Tokens are looked up by digest, so the time that it takes says nothing of them. */
export function authenticator({ tokens, jwt }: Pick<Settings, 'tokens' | 'jwt'>): Authenticate {
  const byDigest = new Map<string, Caller>();
  for (const { token, caller: id, tenant, roles } of tokens) {
    byDigest.set(hash('sha256', token), { id, tenant, roles });
  }
  const fromJwt = jwt && jwtCallers(jwt);

  return async (header = '') => {
    const token = /^Bearer +(\S+)$/i.exec(header)?.[1];
    if (token === undefined)
      throw unauthenticated('Send the header "Authorization: Bearer TOKEN".');
    const caller = byDigest.get(hash('sha256', token)) ?? (await fromJwt?.(token));
    if (!caller) throw unauthenticated('The token is not valid.');
    return caller;
  };
}
