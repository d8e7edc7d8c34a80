import { TollgateError } from '@tollgate/types';
import type { ToolImageReference } from '@tollgate/types';
import { MAX_EXECUTION_IMAGES, MAX_REQUEST_BYTES, MEBI } from '../limits.ts';
import type { ToolMediaOwner } from './reference.ts';

/** An image with frozen evidence, and bytes that nothing outside the store can reach. */
export interface HeldImage {
  readonly owner: ToolMediaOwner;
  readonly reference: ToolImageReference;
  readonly bytes: Buffer;
  /** Tells the execution that wrote it, which may still be open. */
  readonly onWiped?: () => void;
}

/** What a request has used of its limits. It counts only, so a snapshot is tried on it undecoded. */
export class Quota {
  readonly #executions = new Map<string, { callId: string; images: number }>();
  #bytes = 0;

  get freeBytes(): number {
    return MAX_REQUEST_BYTES - this.#bytes;
  }

  checkOwner({ callId, executionId }: ToolMediaOwner): void {
    if ((this.#executions.get(executionId)?.callId ?? callId) === callId) return;
    throw new TollgateError(
      'tool_media_execution_mismatch',
      'An execution belongs to one call. Give each attempt of each call its own executionId.',
    );
  }

  check(owner: ToolMediaOwner, sizeBytes: number): void {
    this.checkOwner(owner);
    if ((this.#executions.get(owner.executionId)?.images ?? 0) >= MAX_EXECUTION_IMAGES) {
      throw new TollgateError(
        'tool_media_execution_limit',
        `One tool call can return at most ${MAX_EXECUTION_IMAGES} images. Ask for the rest in another call.`,
      );
    }
    if (sizeBytes > this.freeBytes) {
      throw new TollgateError(
        'tool_media_request_limit',
        `One request can hold at most ${MAX_REQUEST_BYTES / MEBI} MiB of images, and has ` +
          `${this.freeBytes} bytes left. Use a smaller image, or go on without it. ` +
          'Code that owns the store can make room with release().',
      );
    }
  }

  take(owner: ToolMediaOwner, sizeBytes: number): void {
    this.check(owner, sizeBytes);
    const images = (this.#executions.get(owner.executionId)?.images ?? 0) + 1;
    this.#executions.set(owner.executionId, { callId: owner.callId, images });
    this.#bytes += sizeBytes;
  }

  release({ executionId }: ToolMediaOwner, sizeBytes: number): void {
    const execution = this.#executions.get(executionId);
    if (execution && --execution.images === 0) this.#executions.delete(executionId);
    this.#bytes -= sizeBytes;
  }
}

/** The images of one request. Whatever leaves is zeroed. */
export class Holdings {
  readonly quota = new Quota();
  readonly #images = new Map<string, HeldImage>();
  #disposed = false;

  get images(): ReadonlyMap<string, HeldImage> {
    return this.#images;
  }

  checkOpen(): void {
    if (!this.#disposed) return;
    throw new TollgateError(
      'tool_media_request_closed',
      'The request has ended and its images are gone. Get the image again in a new request.',
    );
  }

  add(image: HeldImage): void {
    this.quota.take(image.owner, image.reference.size);
    this.#images.set(image.reference.id, image);
  }

  wipe(image: HeldImage): void {
    if (!this.#images.delete(image.reference.id)) return;
    this.quota.release(image.owner, image.reference.size);
    image.bytes.fill(0);
    image.onWiped?.();
  }

  dispose(): void {
    this.#disposed = true;
    for (const image of this.#images.values()) this.wipe(image);
  }
}
