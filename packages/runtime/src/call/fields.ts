// The values that an application gives in more than one kind of request.
import { faultIn } from '@tollgate/toolset/internal';
import { Credential } from '@tollgate/types';
import type { Json } from '@tollgate/types';
import { listOf, MAX_ITEMS, Name, refuseRoundedIds } from '@tollgate/types/internal';
import { z } from 'zod';

const MAX_TEXT_CHARACTERS = 4 * 1024 * 1024;
const MAX_JSON_BYTES = 1024 * 1024;

export const Text = z
  .string()
  .max(MAX_TEXT_CHARACTERS)
  .transform((text) => text.toWellFormed());

export const UserText = Text.refine((text) => text.trim() !== '', 'must not be blank');

/** A copy of a value, if JSON holds it as it is. */
export const JsonOption = z
  .unknown()
  .superRefine((value, context) => {
    const fault = value === undefined ? 'are missing' : faultIn(value);
    if (fault) context.addIssue(`must be a JSON value, and its values ${fault}`);
  })
  .transform((value) => JSON.stringify(value))
  .refine(
    (text) => Buffer.byteLength(text) <= MAX_JSON_BYTES,
    `must be at most ${MAX_JSON_BYTES} bytes`,
  )
  .transform((text) => JSON.parse(text) as Json)
  .superRefine(refuseRoundedIds);

/** Who makes a request. The credential goes to the session factory once, and is never stored. */
export interface Authority {
  /** Policies see these two. */
  readonly caller?: string;
  readonly roles?: readonly string[];
  /** A new session records it, and another tenant's request does not find that session. */
  readonly tenant?: string;
  readonly credential?: Credential | string;
}

export const AuthorityOption = z.strictObject({
  caller: Name.optional(),
  roles: listOf(Name, MAX_ITEMS.roles).optional(),
  tenant: Name.optional(),
  credential: z
    .union([z.instanceof(Credential), z.string().transform((secret) => new Credential(secret))])
    .optional(),
});
