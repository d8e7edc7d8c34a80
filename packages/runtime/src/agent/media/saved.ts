import { hash } from 'node:crypto';
import type { BlobStore } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import type { RuntimeEvent, SessionId } from '@tollgate/types';
import type { AttachmentReference, MediaReference } from '@tollgate/types/internal';
import type { SessionState } from '../../state/state.ts';
import type { Turn } from '../../state/turn.ts';

/** Nothing, if the bytes are missing or are not the ones that the journal names. */
export async function savedBytes(
  blobs: BlobStore,
  sessionId: SessionId,
  { id, sha256 }: MediaReference,
): Promise<Buffer | undefined> {
  const bytes = await blobs.get(sessionId, id);
  return bytes && hash('sha256', bytes) === sha256 ? Buffer.from(bytes) : undefined;
}

/**
 * Removes a finished turn's images, and the secret arguments of calls that have ended. Attachments,
 * and the images of direct calls, stay for as long as their session does.
 */
export function clearSpentBlobs(blobs: BlobStore, state: SessionState, turn?: Turn): Promise<void> {
  const open = [...state.step, ...state.direct];
  const secrets = open.flatMap(({ requested, edit }) => (edit ?? requested).keptApart ?? []);
  const images = turn?.images.map(({ reference }) => reference.id) ?? [];
  return blobs.retain(state.sessionId, [...state.keptBlobs, ...secrets, ...images]);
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
