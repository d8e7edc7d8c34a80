import type { ToolImageReference } from '@tollgate/types';
import { z } from 'zod';
import { IMAGE_MIME_TYPES } from '../image/type.ts';
import { MAX_IMAGE_BYTES, MAX_SIDE_PIXELS } from '../limits.ts';

/** One attempt of one tool call. */
export interface ToolMediaOwner {
  readonly callId: string;
  readonly executionId: string;
}

export const Owner = z.object({ callId: z.string().min(1), executionId: z.string().min(1) });

const side = z.int().min(1).max(MAX_SIDE_PIXELS);

/** A reference that a store could have issued. A journal's schema is looser on purpose. */
export const Reference = z.strictObject({
  kind: z.literal('tool_image_v1'),
  id: z.string().regex(/^image-[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/),
  mimeType: z.enum(IMAGE_MIME_TYPES),
  width: side,
  height: side,
  size: z.int().min(1).max(MAX_IMAGE_BYTES),
  sha256: z.string().regex(/^[\da-f]{64}$/),
}) satisfies z.ZodType<ToolImageReference>;

/** The SHA-256 of `bytes` in hexadecimal, computed on the thread pool. */
export async function sha256Of(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  return Buffer.from(await crypto.subtle.digest('SHA-256', bytes)).toString('hex');
}
