// The files that show an outsider what the receipt log holds. They are strict, so that no part of one
// goes unchecked.
import { z } from 'zod';

export const PROOF_FORMAT = 'tollgate-proof-1';
export const GROWTH_FORMAT = 'tollgate-growth-1';

/** In UTF-8 a lone surrogate becomes U+FFFD, so it would give a second text the same hash. */
export const hashedText = z.string().refine((text) => text.isWellFormed(), 'is not well-formed');

/** The last character is held to those that leave no bit unused, so a hash has one spelling. */
const hash = z.string().regex(/^[A-Za-z\d+/]{42}[AEIMQUYcgkosw048]=$/, 'is not a hash in base64');
const path = z.array(hash).max(128).readonly();

/** A leaf, and the hashes that lead from it to a root. */
export const Inclusion = z.strictObject({ leaf: hashedText, index: z.int().nonnegative(), path });
export type Inclusion = Readonly<z.infer<typeof Inclusion>>;

const opening = z.strictObject({ salt: z.string().regex(/^[\da-f]{32}$/), text: hashedText });

export const CallProof = Inclusion.extend({
  format: z.literal(PROOF_FORMAT),
  checkpoint: hashedText,
  openings: z.strictObject({
    session: opening,
    action: opening,
    result: opening,
    attributes: opening,
    people: opening,
  }),
});
/** Shows that the log holds one call, and what that call was. It has nothing else of the session. */
export type CallProof = Readonly<z.infer<typeof CallProof>>;

export const GrowthProof = z.strictObject({
  format: z.literal(GROWTH_FORMAT),
  earlier: hashedText,
  checkpoint: hashedText,
  path,
});
/** Shows that the log at one checkpoint holds all that it did at an earlier one. */
export type GrowthProof = Readonly<z.infer<typeof GrowthProof>>;
