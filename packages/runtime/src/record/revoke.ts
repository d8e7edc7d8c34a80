import { ed25519Verifier, revokedKeyText } from '@tollgate/ports/internal';
import type { TrustedKey } from '@tollgate/ports/internal';
import { clip } from '@tollgate/toolset/internal';
import { TollgateError } from '@tollgate/types';
import { isRefusedJournal, parseOption } from '@tollgate/types/internal';
import { z } from 'zod';
import { openCheckpoint, treeOf } from '../chain/checkpoint.ts';
import type { Tree } from '../chain/merkle.ts';
import { LogTree } from '../journal/log-tree.ts';
import { sessionsUnder } from '../journal/session-store.ts';
import type { SessionStore } from '../journal/session-store.ts';
import { deliverIfUnheld } from '../journal/with-session.ts';
import { present } from '../state/call.ts';
import { notInLog } from './prove.ts';
import type { Prover } from './prove.ts';

const Revoking = z.strictObject({ keyId: z.string(), checkpoint: z.string().optional() });

/** A key that has been revoked. */
export interface RevokedKey {
  readonly keyId: string;
  /** Put this in the place of its public key, wherever that is trusted. Until then nothing changes. */
  readonly pem: string;
  /** That of the checkpoint at which trust in it ends. */
  readonly size: number;
}

async function keyToRevoke(store: SessionStore, keyId: string): Promise<TrustedKey> {
  const { keys } = await store.verifier();
  const key = keys.get(keyId);
  if (!key) {
    const message = `The journal trusts no key ${JSON.stringify(clip(keyId, 64))}. It has: ${[...keys.keys()].join(', ')}.`;
    throw new TollgateError('key_not_found', message);
  }
  if (keyId !== store.journal.signer.keyId) return key;
  const message = `The key ${keyId} is the one that signs. Give every process a new one first.`;
  throw new TollgateError('key_in_use', message);
}

/** No leaf covers an inbox, so what has been sent in time is moved into the journals. */
async function deliverAll(store: SessionStore): Promise<void> {
  for await (const { sessionId } of sessionsUnder(store.journal, '', { due: true })) {
    const { unread = [] } =
      (await store.load(sessionId).catch((error: unknown) => {
        if (!isRefusedJournal(error)) throw error;
      })) ?? {};
    if (unread.length > 0) await deliverIfUnheld(store, sessionId);
  }
}

/** Where trust ends. Revoking a key again can only bring that forward. */
async function lastTrusted(
  store: SessionStore,
  prover: Prover,
  { revocation }: TrustedKey,
  checkpoint: string | undefined,
): Promise<Tree> {
  const given =
    checkpoint === undefined ? undefined : openCheckpoint(checkpoint, await store.verifier());
  if (revocation && !(given && given.size < revocation.size)) return treeOf(revocation);
  if (given) return given;
  await deliverAll(store);
  return (await prover.checkpoint()).signed;
}

/** Ends trust in a key at a checkpoint, by default a new one, and has the present key sign the log. */
export async function revokeKey(
  store: SessionStore,
  prover: Prover,
  given: unknown,
): Promise<RevokedKey> {
  const { keyId, checkpoint } = parseOption(Revoking, given, 'request_invalid', []);
  const key = await keyToRevoke(store, keyId);
  const trusted = await lastTrusted(store, prover, key, checkpoint);

  // The thief may have extended the log, even since an earlier revocation. Those leaves stay in the
  // tree, which only grows, and are named as ones that prove nothing.
  const pems = [...(await store.verifier()).keys.values()].map((one) =>
    one.revocation && one.keyId !== keyId
      ? revokedKeyText(one.key, one.revocation)
      : one.key.export({ type: 'spki', format: 'pem' }).toString(),
  );
  const lenient = ed25519Verifier(pems);
  const log = new LogTree(store.journal, async () => lenient);
  for (;;) {
    const { stored, signed } = await log.head();
    if (!(await log.growth(trusted, signed))) throw notInLog();
    const isUntouched = key.revocation && present(signed, 'checkpoint').keyId !== keyId;
    const append = await log.extension([]);
    if (append.revision !== stored.revision) continue;
    if (!(await store.journal.index.write([], append))) continue;
    const sizeThen = isUntouched ? key.revocation.sizeThen : stored.size;
    const { size, root } = trusted;
    const pem = revokedKeyText(key.key, { size, sizeThen, root: root.toString('base64') });
    return { keyId, pem, size };
  }
}
