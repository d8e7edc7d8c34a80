import type { Role } from '@tollgate/host/internal/callers';
import { TollgateError } from '@tollgate/types';

/** Who may use a route: anyone, any caller but a customer, or the holders of one of some roles. */
export type Access = 'public' | 'authenticated' | readonly Role[];

export const unauthenticated = (message: string): TollgateError =>
  new TollgateError('unauthenticated', message);
