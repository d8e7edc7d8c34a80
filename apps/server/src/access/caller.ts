import { hash, randomUUID } from 'node:crypto';
import { TollgateError } from '@tollgate/types';

/** The roles that routes ask for. A caller may hold others too, for a policy's rules. */
export const ROLES = ['run', 'approve', 'audit', 'monitor'] as const;
export type Role = (typeof ROLES)[number];

/** Whoever starts, approves or audits a session needs to read it. */
export const READERS: readonly Role[] = ['run', 'approve', 'audit'];

/** Who may use a route: anyone, anyone with a token, or the holders of one of some roles. */
export type Access = 'public' | 'authenticated' | readonly Role[];

/** Whom a token stands for. */
export interface Caller {
  readonly id: string;
  readonly tenant: string;
  readonly roles: readonly string[];
  /** Unix milliseconds. */
  readonly expiresAt?: number;
}

/** A caller as the journal records them. */
export const actorOf = ({
  id,
  roles,
}: Caller): { id: string; authenticated: true; roles: readonly string[] } => ({
  id,
  authenticated: true,
  roles,
});

/** A caller's idempotency key as it is stored, so that no other caller or `scope` shares it. */
export const ownKey = ({ id }: Caller, key: string = randomUUID(), ...scope: string[]): string =>
  hash('sha256', JSON.stringify([id, key, ...scope])).slice(0, 24);

export function requireRole(caller: Caller, roles: readonly Role[]): void {
  if (roles.some((role) => caller.roles.includes(role))) return;
  throw new TollgateError('role_required', `This needs the role ${roles.join(' or ')}.`);
}

export const unauthenticated = (message: string): TollgateError =>
  new TollgateError('unauthenticated', message);
