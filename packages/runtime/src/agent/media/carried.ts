import type { BlobStore } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { SessionId } from '@tollgate/types';
import type { AttachmentReference } from '@tollgate/types/internal';
import { savedBytes } from './saved.ts';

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
