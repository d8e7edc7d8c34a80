import { z } from 'zod';
import { SessionId } from './ids.ts';

export const EXPORT_FORMAT = 'tollgate-export-1';

const seal = z.object({ keyId: z.string(), signature: z.string() }).readonly();
// In UTF-8 a lone surrogate becomes U+FFFD, so it would give a second text the same hash.
const body = z.string().refine((text) => text.isWellFormed());
const entry = z.object({ sequence: z.int(), body });

export const SessionExport = z.object({
  format: z.literal(EXPORT_FORMAT),
  sessionId: SessionId,
  records: z.array(entry.extend({ hash: z.string(), seal: seal.optional() }).readonly()).readonly(),
  /** The entries that no run has read yet. */
  inbox: z.array(entry.extend({ seal }).readonly()).readonly(),
});
/** A session exactly as stored, as plain JSON. It holds no key: the verifier brings its own. */
export type SessionExport = Readonly<z.infer<typeof SessionExport>>;
