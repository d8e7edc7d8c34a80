import { z } from 'zod';
import type { Principal } from './invocation.ts';
import { listOf, MAX_ITEMS } from './size.ts';

export const Name = z
  .string()
  .trim()
  .regex(/^[^\p{C}]{1,200}$/u, 'must be 1 to 200 visible characters');

/**
 * Who acts. A plain name is recorded as asserted. Pass the object only for someone whom you have
 * authenticated: it is the only way to have a role.
 */
export type Actor =
  | string
  | { readonly id: string; readonly authenticated: true; readonly roles?: readonly string[] };

export const ActorOption: z.ZodType<Principal> = z.union(
  [
    Name.transform((id) => ({ id, authenticated: false })),
    z.strictObject({
      id: Name,
      authenticated: z.literal(true),
      roles: listOf(Name, MAX_ITEMS.roles).optional(),
    }),
  ],
  'must name who is acting',
);
