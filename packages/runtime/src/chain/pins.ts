// What ties a stored session to the leaves that speak of it.
import type { JournalRecord } from '@tollgate/ports';
import type { Verifier } from '@tollgate/ports/internal';
import type { SessionId } from '@tollgate/types';
import { isJsonObject, parseJson } from '@tollgate/types/internal';
import type { Inclusion } from '@tollgate/types/internal';
import { treeOf } from './checkpoint.ts';
import { LeafWriter, statementIn } from './leaf.ts';
import { leafHash, provesInclusion } from './merkle.ts';
import type { Tree } from './merkle.ts';
import type { Head } from './seal.ts';

export const hashesIn = (path: readonly string[]): Buffer[] =>
  path.map((one) => Buffer.from(one, 'base64'));

export const isIncluded = (tree: Tree, { leaf, index, path }: Inclusion): boolean =>
  provesInclusion(tree, index, leafHash(leaf), hashesIn(path));

export const firstSignatureOf = (records: readonly JournalRecord[]): string | undefined =>
  records.find(({ seal }) => seal)?.seal?.signature;

/** What stands for a session in the log, from all its records, which need not verify. */
export function pseudonymOf(sessionId: SessionId, records: readonly JournalRecord[]): string {
  const first = parseJson(records[0]?.body ?? '');
  const eventId = isJsonObject(first) && typeof first.id === 'string' ? first.id : '';
  return new LeafWriter(sessionId, firstSignatureOf(records) ?? '', eventId).session;
}

/** Whether these records, which may start anywhere, have this one among them. */
function holdsHead(records: readonly JournalRecord[], { sequence, hash }: Head): boolean {
  return records[sequence - (records[0]?.sequence ?? 1)]?.hash === hash;
}

/** The revoked keys that have sealed any of these records. */
export function revokedAmong(records: readonly JournalRecord[], { keys }: Verifier): string[] {
  const revoked = [...keys.values()].filter(({ revocation }) => revocation);
  return revoked
    .map(({ keyId }) => keyId)
    .filter((keyId) => records.some(({ seal }) => seal?.keyId === keyId));
}

/** By revoked key: the last sequence that the log had pinned before trust in that key ended. */
export function vouchedBy(
  pins: readonly Inclusion[],
  sessionId: SessionId,
  records: readonly JournalRecord[],
  verifier: Verifier,
): Map<string, number> {
  const vouched = new Map<string, number>();
  for (const { keyId, revocation } of verifier.keys.values()) {
    for (const pin of pins.filter((one) => revocation && isIncluded(treeOf(revocation), one))) {
      const statement = statementIn({ body: pin.leaf });
      if (statement.type === 'deletion' || !holdsHead(records, statement.head)) continue;
      // Records that follow a verified one are tied to their session by that.
      if (records[0]?.sequence === 1 && statement.session !== pseudonymOf(sessionId, records))
        continue;
      vouched.set(keyId, Math.max(vouched.get(keyId) ?? 0, statement.head.sequence));
    }
  }
  return vouched;
}
