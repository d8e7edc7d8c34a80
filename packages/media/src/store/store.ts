import { isDeepStrictEqual } from 'node:util';
import { TollgateError } from '@tollgate/types';
import type { ToolImageReference } from '@tollgate/types';
import { openExecution } from './execution.ts';
import type { ToolMediaExecution } from './execution.ts';
import { Holdings } from './holdings.ts';
import type { HeldImage } from './holdings.ts';
import { Owner, Reference } from './reference.ts';
import type { ToolMediaOwner } from './reference.ts';
import { decodeEntry, readEntries, snapshotOf } from './snapshot.ts';
import type { ToolMediaSnapshot } from './snapshot.ts';

/**
 * The images that tools made during one request, in memory: at most 4 an execution and 64 MiB at
 * a time. An execution is one attempt of one tool call. Bytes that are removed or refused are zeroed.
 */
export class RequestToolMediaStore {
  readonly #holdings = new Holdings();

  /** How many more bytes of images it can take. */
  get freeBytes(): number {
    return this.#holdings.quota.freeBytes;
  }

  /** Opens the store to one attempt of a call. Once `signal` aborts, its writer refuses. */
  beginExecution(owner: ToolMediaOwner, signal?: AbortSignal): ToolMediaExecution {
    return openExecution(this.#holdings, this.#checked(owner), signal);
  }

  /** The image in base64, for its owner alone, and only if every field of `reference` matches. */
  resolve(owner: ToolMediaOwner, reference: ToolImageReference): string {
    return this.#owned(owner, reference).bytes.toString('base64');
  }

  /**
   * Wipes an image and gives its room back. It is found as `resolve` finds it. With no `reference`,
   * all that `owner` has are wiped.
   */
  release(owner: ToolMediaOwner, reference?: ToolImageReference): void {
    if (reference !== undefined) return this.#holdings.wipe(this.#owned(owner, reference));
    const checked = this.#checked(owner);
    for (const image of this.#holdings.images.values())
      if (image.owner.executionId === checked.executionId) this.#holdings.wipe(image);
  }

  /** The owner of an image that this execution wrote. Any miss is an execution mismatch. */
  ownerOf(executionId: string, reference: ToolImageReference): ToolMediaOwner {
    this.#holdings.checkOpen();
    const claim = Reference.safeParse(reference).data;
    const image = claim && this.#find(claim);
    if (image && image.owner.executionId === executionId) return image.owner;
    throw new TollgateError(
      'tool_media_execution_mismatch',
      'That execution holds no such image. Call the tool again to get the image.',
    );
  }

  /** Every image now held, frozen, in the order of writing. */
  snapshot(): ToolMediaSnapshot {
    this.#holdings.checkOpen();
    return snapshotOf(this.#holdings.images.values());
  }

  /** Fills an empty store from a snapshot, trusting none of it: all of its images, or none. */
  async restore(snapshot: unknown): Promise<void> {
    this.#checkEmpty();
    const decoded: HeldImage[] = [];
    try {
      for (const entry of readEntries(snapshot)) {
        decoded.push(await decodeEntry(entry));
        this.#checkEmpty();
      }
    } catch (error) {
      for (const { bytes } of decoded) bytes.fill(0);
      throw error;
    }
    // These cannot fail: the store is empty, and the entries fitted an empty quota.
    for (const image of decoded) this.#holdings.add(image);
  }

  /** Wipes every image. Work in flight wipes its own copy as it fails, and later calls fail. */
  dispose(): void {
    this.#holdings.dispose();
  }

  #checked(owner: ToolMediaOwner): ToolMediaOwner {
    this.#holdings.checkOpen();
    const copy = Owner.safeParse(owner).data;
    if (copy === undefined) {
      throw new TollgateError(
        'tool_media_execution_mismatch',
        'An execution needs an owner. Pass a callId and an executionId that are not empty.',
      );
    }
    this.#holdings.quota.checkOwner(copy);
    return Object.freeze(copy);
  }

  #owned(owner: ToolMediaOwner, reference: ToolImageReference): HeldImage {
    this.#holdings.checkOpen();
    const claim = Reference.safeParse(reference).data;
    if (claim === undefined) {
      throw new TollgateError(
        'tool_media_reference_invalid',
        'The image reference is malformed. Pass it exactly as writeImage gave it.',
      );
    }
    const image = this.#find(claim);
    if (image && isDeepStrictEqual(image.owner, Owner.safeParse(owner).data)) return image;
    throw new TollgateError(
      'tool_media_reference_unavailable',
      'This request holds no such image for that tool call. Call the tool again to get the image.',
    );
  }

  #find(claim: ToolImageReference): HeldImage | undefined {
    const image = this.#holdings.images.get(claim.id);
    return isDeepStrictEqual(image?.reference, claim) ? image : undefined;
  }

  #checkEmpty(): void {
    this.#holdings.checkOpen();
    if (this.#holdings.images.size === 0) return;
    throw new TollgateError(
      'tool_media_restore_not_empty',
      'This store already holds images. Restore the snapshot into a new store.',
    );
  }
}
