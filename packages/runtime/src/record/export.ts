import { ed25519Verifier } from '@tollgate/ports/internal';
import { clip } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import type { RuntimeEvent, SessionId, Verification } from '@tollgate/types';
import { EXPORT_FORMAT, isJsonObject, parseOption, SessionExport } from '@tollgate/types/internal';
import { z } from 'zod';
import type { Head } from '../chain/seal.ts';
import { examine, verifyStored } from '../chain/verify.ts';
import type { Problem } from '../chain/verify.ts';
import { sessionNotFound } from '../journal/session-store.ts';
import type { SessionStore } from '../journal/session-store.ts';

/** Strict, because a head that is not understood would pass for none, and so check nothing. */
export const KeptHead = z.strictObject({
  head: z.object({ sequence: z.int().positive(), hash: z.string() }).optional(),
});

export const PublicKeys = z.array(z.string(), 'give the list of PEM public keys that you trust');

const Trust = KeptHead.extend({ publicKeys: PublicKeys });

export async function exportOf(store: SessionStore, sessionId: SessionId): Promise<SessionExport> {
  const { records, inbox } = await store.journal.read(sessionId);
  if (records.length === 0) throw sessionNotFound(sessionId);
  const pins = await store.log.pins(sessionId, records, await store.verifier());
  const exported = { format: EXPORT_FORMAT, sessionId, records, inbox } as const;
  return structuredClone(pins.length > 0 ? { ...exported, pins } : exported);
}

function problemWith(exported: unknown): Problem {
  const format = isJsonObject(exported) ? exported.format : undefined;
  if (typeof format !== 'string' || format === EXPORT_FORMAT)
    return { code: 'export_invalid', message: 'This is not a whole export of a Tollgate session.' };
  const message = `This is in the format ${JSON.stringify(clip(format, 100))}, not "${EXPORT_FORMAT}".`;
  return { code: 'format_unsupported', message };
}

/** Verifies an export with no journal and no network, trusting only these PEM public keys. */
export async function verifyExport(
  exported: unknown,
  trust: { readonly publicKeys: readonly string[]; readonly head?: Head },
): Promise<Verification> {
  const { publicKeys, head } = parseOption(Trust, { ...trust }, 'options_invalid', []);
  const parsed = SessionExport.safeParse(exported).data;
  if (!parsed) return { ok: false, problems: [problemWith(exported)] };
  const witnesses = { kept: head, pins: parsed.pins };
  return verifyStored(parsed.sessionId, parsed, ed25519Verifier(publicKeys), witnesses);
}

const ANY_KEY = Object.assign(() => 'valid' as const, { keys: new Map() });

/** An export's events, for a reader that proves nothing. Their hashes are checked, but not who signed. */
export function eventsInExport(exported: unknown): RuntimeEvent[] {
  const parsed = SessionExport.safeParse(exported).data;
  const examined = parsed && examine(parsed.sessionId, parsed, ANY_KEY, 'thorough');
  const [problem] = examined?.problems ?? [problemWith(exported)];
  if (problem) throw new TollgateError('export_invalid', problem.message);
  return examined?.events ?? [];
}
