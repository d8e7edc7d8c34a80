import { isDeepStrictEqual } from 'node:util';
import { TollgateError } from '@tollgate/types';
import type { ToolImageReference } from '@tollgate/types';
import { screenImage, validateToolImage } from '../image/validate.ts';
import type { HeldImage, Holdings } from './holdings.ts';
import { Reference, sha256Of } from './reference.ts';
import type { ToolMediaOwner } from './reference.ts';

/** What a tool's handler is given to return images with. */
interface ToolMediaWriter {
  /** Copies the bytes at once, validates the copy, and resolves to frozen evidence of it. */
  readonly writeImage: (image: {
    readonly bytes: Uint8Array;
    readonly mimeType: string;
  }) => Promise<ToolImageReference>;
}

/** The images of one attempt of one tool call, from its start to its outcome. */
export interface ToolMediaExecution {
  readonly writer: ToolMediaWriter;
  /**
   * Closes, and keeps its images. Given `references`, it keeps only those and wipes the rest; all of
   * them, if it throws. Returns the store's own frozen references, in the order given or written.
   */
  readonly finish: (references?: readonly ToolImageReference[]) => readonly ToolImageReference[];
  /** Closes, and wipes what `finish` has not kept. It never throws, so it suits a `finally`. */
  readonly close: () => void;
}

export function openExecution(
  holdings: Holdings,
  owner: ToolMediaOwner,
  signal: AbortSignal | undefined,
): ToolMediaExecution {
  const unclaimed = new Map<string, HeldImage>();
  let closed = false;

  function checkOpen(): void {
    holdings.checkOpen();
    if (closed) throw executionClosed();
  }

  function checkWritable(): void {
    checkOpen();
    if (signal?.aborted) throw executionClosed();
  }

  const writeImage: ToolMediaWriter['writeImage'] = async (input) => {
    checkWritable();
    // Read once, and safely: a tool written in JavaScript may pass anything, or nothing.
    const { bytes: source, mimeType: statedType } = { ...input };
    const mimeType = screenImage(source, statedType);
    const size = source.length;
    holdings.quota.check(owner, size);

    // Unlike `Buffer.from`, this never takes its memory from a pool that other code can read.
    const bytes = Buffer.alloc(size);
    bytes.set(source);
    try {
      const { width, height } = await validateToolImage(bytes, mimeType);
      const sha256 = await sha256Of(bytes);
      checkWritable();
      const id = `image-${crypto.randomUUID()}`;
      const kind = 'tool_image_v1';
      const reference = Object.freeze({ kind, id, mimeType, width, height, size, sha256 });
      const image = { owner, reference, bytes, onWiped: () => unclaimed.delete(id) };
      holdings.add(image);
      unclaimed.set(id, image);
      return reference;
    } catch (error) {
      bytes.fill(0);
      throw error;
    }
  };

  function close(): void {
    closed = true;
    for (const image of unclaimed.values()) holdings.wipe(image);
  }

  const finish: ToolMediaExecution['finish'] = (references) => {
    checkOpen();
    try {
      const kept =
        references === undefined
          ? Array.from(unclaimed.values(), ({ reference }) => reference)
          : issuedAmong(unclaimed, references);
      for (const { id } of kept) unclaimed.delete(id);
      return Object.freeze(kept);
    } finally {
      close();
    }
  };

  return Object.freeze({ writer: Object.freeze({ writeImage }), finish, close });
}

function issuedAmong(
  issued: ReadonlyMap<string, HeldImage>,
  references: unknown,
): ToolImageReference[] {
  const claimed = Reference.array().safeParse(references).data;
  if (claimed === undefined || new Set(claimed.map(({ id }) => id)).size < claimed.length) {
    throw new TollgateError(
      'tool_media_reference_invalid',
      'An image reference is malformed or repeated. Return each one once, as writeImage gave it.',
    );
  }
  return claimed.map((claim) => {
    const reference = issued.get(claim.id)?.reference;
    if (reference && isDeepStrictEqual(reference, claim)) return reference;
    throw new TollgateError(
      'tool_media_execution_mismatch',
      'An image reference was not issued to this tool call. Write the image again, and return the new reference.',
    );
  });
}

function executionClosed(): TollgateError {
  return new TollgateError(
    'tool_media_execution_closed',
    'This tool call has ended or was cancelled, and takes no more images. Call the tool again if the image is still needed.',
  );
}
