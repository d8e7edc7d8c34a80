import { hash } from 'node:crypto';
import type { BlobStore } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { RuntimeEvent, SessionId } from '@tollgate/types';
import type { AttachmentReference, MediaReference } from '@tollgate/types/internal';

/** Nothing, if the bytes are missing or are not the ones that the journal names. */
export async function savedBytes(
  blobs: BlobStore,
  sessionId: SessionId,
  { id, sha256 }: MediaReference,
): Promise<Buffer | undefined> {
  const bytes = await blobs.get(sessionId, id);
  return bytes && hash('sha256', bytes) === sha256 ? Buffer.from(bytes) : undefined;
}

function referencesIn(event: RuntimeEvent): readonly MediaReference[] {
  if (event.type === 'user_message') return event.attachments ?? [];
  if (event.type === 'history_supplied')
    return event.attachments?.flatMap(({ references }) => references) ?? [];
  return event.type === 'call_finished' ? (event.images ?? []) : [];
}

/** The image or file with this id, if one of the events names it and its bytes are still kept. */
export async function namedMedia(
  blobs: BlobStore,
  events: readonly RuntimeEvent[],
  mediaId: string,
): Promise<{ readonly mimeType: string; readonly bytes: Uint8Array } | undefined> {
  for (const event of events) {
    const reference = referencesIn(event).find(({ id }) => id === mediaId);
    if (!reference) continue;
    const bytes = await savedBytes(blobs, event.sessionId, reference);
    return bytes && { mimeType: reference.mimeType, bytes };
  }
  return undefined;
}

/** Attachments that a turn has from an earlier one, which may be of another session. */
export interface Carried {
  readonly from: SessionId;
  readonly references: readonly AttachmentReference[];
}

/** Refuses to answer a message again without a file that came with it. */
export async function checkStillSaved(
  blobs: BlobStore,
  { from, references }: Carried,
): Promise<void> {
  for (const reference of references) {
    if (await savedBytes(blobs, from, reference)) continue;
    throw new TollgateError(
      'attachment_invalid',
      `${reference.name ?? 'An attachment'} is no longer stored. Retry the turn, and attach it again.`,
    );
  }
}

/** Each session has its own copy, so that deleting one takes nothing from another. */
export async function copyInto(
  blobs: BlobStore,
  sessionId: SessionId,
  all: readonly (Carried | undefined)[],
): Promise<void> {
  const copied = new Set<string>();
  for (const carried of all) {
    if (!carried || carried.from === sessionId) continue;
    for (const reference of carried.references) {
      const bytes = !copied.has(reference.id) && (await savedBytes(blobs, carried.from, reference));
      if (!bytes) continue;
      await blobs.put(sessionId, reference.id, bytes);
      copied.add(reference.id);
    }
  }
}
