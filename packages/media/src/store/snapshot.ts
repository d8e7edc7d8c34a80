import { TollgateError } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import type { ToolImageReference } from '@tollgate/types';
import { z } from 'zod';
import { DECODER_MISSING } from '../image/sharp.ts';
import { validateToolImage } from '../image/validate.ts';
import { Quota } from './holdings.ts';
import type { HeldImage } from './holdings.ts';
import { Owner, Reference, sha256Of } from './reference.ts';
import type { ToolMediaOwner } from './reference.ts';

/** A store's content as JSON. It holds the images themselves, so keep it private. */
export interface ToolMediaSnapshot {
  readonly kind: 'request_tool_media_v1';
  readonly images: readonly {
    readonly owner: ToolMediaOwner;
    readonly reference: ToolImageReference;
    /** The bytes, in base64. */
    readonly data: string;
  }[];
}

type Entry = ToolMediaSnapshot['images'][number];

const Snapshot = z.strictObject({
  kind: z.literal('request_tool_media_v1'),
  images: z.strictObject({ owner: Owner.strict(), reference: Reference, data: z.string() }).array(),
});

export function snapshotOf(held: Iterable<HeldImage>): ToolMediaSnapshot {
  const images = Array.from(held, ({ owner, reference, bytes }) =>
    Object.freeze({ owner, reference, data: bytes.toString('base64') }),
  );
  return Object.freeze({ kind: 'request_tool_media_v1', images: Object.freeze(images) });
}

/** Every check that needs no decoding. The entries are copies, safe from later changes. */
export function readEntries(snapshot: unknown): readonly Entry[] {
  const entries = Snapshot.safeParse(snapshot).data?.images;
  if (entries === undefined) throw invalid('it is not a well-formed request_tool_media_v1.');

  const ids = new Set<string>();
  const quota = new Quota();
  for (const { owner, reference, data } of entries) {
    const { id, size } = reference;
    if (ids.has(id)) throw invalid(`${id} appears twice.`);
    ids.add(id);
    try {
      quota.take(owner, size);
    } catch (cause) {
      throw invalid(`${id} breaks a rule. ${messageOf(cause)}`, { cause });
    }
    if (data.length !== 4 * Math.ceil(size / 3)) throw invalid(`${id} has the wrong length.`);
  }
  return entries;
}

/** Decodes one entry and proves it to be what its reference says, or zeroes it and rejects. */
export async function decodeEntry({ owner, reference, data }: Entry): Promise<HeldImage> {
  const { id } = reference;
  const bytes = Buffer.alloc(reference.size);
  try {
    // Node's decoder skips what it does not understand. Encoding again exposes that, and any
    // difference in size.
    bytes.write(data, 'base64');
    if (bytes.toString('base64') !== data) {
      throw invalid(`${id} is not canonical base64 of its stated size.`);
    }
    if ((await sha256Of(bytes)) !== reference.sha256) throw invalid(`${id} fails its hash.`);
    const { width, height } = await validateToolImage(bytes, reference.mimeType).catch(
      (cause: unknown) => {
        // A missing decoder is no fault of the snapshot, which a caller might otherwise discard.
        if (cause instanceof TollgateError && cause.code === DECODER_MISSING) throw cause;
        throw invalid(`${id} is not a valid image.`, { cause });
      },
    );
    if (width !== reference.width || height !== reference.height) {
      throw invalid(`${id} does not have its stated dimensions.`);
    }
    return { owner: Object.freeze(owner), reference: Object.freeze(reference), bytes };
  } catch (error) {
    bytes.fill(0);
    throw error;
  }
}

function invalid(problem: string, options?: ErrorOptions): TollgateError {
  return new TollgateError(
    'tool_media_snapshot_invalid',
    `The media snapshot is damaged: ${problem} Nothing was restored. Use an intact snapshot, or get the images again.`,
    options,
  );
}
