import type { InboxRecord, JournalRecord, Signer } from '@tollgate/ports';
import type { Seal } from '@tollgate/ports/internal';
import { sha256 } from '@tollgate/toolset/internal';
import { EVENT_FORMAT } from '@tollgate/types/internal';
import type { RuntimeEvent, SessionId, Verification } from '@tollgate/types';
import type { InboxEntry } from '@tollgate/types/internal';

/** A point in a session's chain. Keep one elsewhere, and a journal cut back before it will show. */
export type Head = NonNullable<Verification['head']>;

/**
 * A record's hash covers the one before it, and that one's seal. So the last seal vouches for every
 * stored byte, and opening a session checks one signature, not one for each commit.
 */
export function hashOf(previous: JournalRecord | undefined, body: string): string {
  const { keyId = '', signature = '' } = previous?.seal ?? {};
  return sha256(`${previous?.hash ?? ''}\n${keyId}\n${signature}\n${body}`);
}

export function headMessage(sessionId: SessionId, { sequence, hash }: Head, keyId: string): string {
  return `tollgate-head-1\n${sessionId}\n${sequence}\n${keyId}\n${hash}`;
}

export function inboxMessage(
  sessionId: SessionId,
  { sequence, body }: Omit<InboxRecord, 'seal'>,
  keyId: string,
): string {
  return `tollgate-inbox-1\n${sessionId}\n${sequence}\n${keyId}\n${sha256(body)}`;
}

async function seal(signer: Signer, message: (keyId: string) => string): Promise<Seal> {
  const { keyId } = signer;
  return { keyId, signature: await signer.sign(message(keyId)) };
}

/** The records of one commit, with its head signed. */
export async function sealCommit(
  signer: Signer,
  sessionId: SessionId,
  tail: JournalRecord | undefined,
  events: readonly RuntimeEvent[],
): Promise<JournalRecord[]> {
  const records: JournalRecord[] = [];
  for (const event of events) {
    const previous = records.at(-1) ?? tail;
    const body = JSON.stringify(event);
    records.push({ sequence: (previous?.sequence ?? 0) + 1, body, hash: hashOf(previous, body) });
  }
  const head = records.pop();
  if (!head) return records;
  const { sequence, body, hash } = head;
  const headSeal = await seal(signer, (keyId) => headMessage(sessionId, head, keyId));
  return [...records, { sequence, body, hash, seal: headSeal }];
}

export async function sealEntry(
  signer: Signer,
  sessionId: SessionId,
  entry: InboxEntry,
): Promise<InboxRecord> {
  const record = {
    sequence: entry.inboxSequence,
    body: JSON.stringify({ v: EVENT_FORMAT, ...entry }),
  };
  return { ...record, seal: await seal(signer, (keyId) => inboxMessage(sessionId, record, keyId)) };
}
