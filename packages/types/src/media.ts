import { z } from 'zod';

const stored = { id: z.string(), mimeType: z.string(), size: z.number(), sha256: z.string() };

export const ToolImageReference = z.object({
  kind: z.literal('tool_image_v1'),
  width: z.number(),
  height: z.number(),
  ...stored,
});
/** Evidence of an image that a tool made. The bytes are kept apart, and only for their request. */
export type ToolImageReference = z.infer<typeof ToolImageReference>;

export const AttachmentReference = z.object({
  kind: z.literal('attachment_v1'),
  name: z.string().optional(),
  /** For an image. */
  width: z.number().optional(),
  height: z.number().optional(),
  ...stored,
});
/** Evidence of a file that came with a request. The bytes are kept apart, with its session. */
export type AttachmentReference = z.infer<typeof AttachmentReference>;

/** All that a journal ever holds of an image or a file. */
export type MediaReference = ToolImageReference | AttachmentReference;
