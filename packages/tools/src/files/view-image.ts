import { defineTool, toolFailure } from '@tollgate/toolset';
import { z } from 'zod';
import { serviceOf } from '../services.ts';
import { shownPath } from './text.ts';

/** The most that the media writer takes. */
const MAX_IMAGE_BYTES = 10 * 1024 * 1024;

/** Shows the model an image. Its type is read from its bytes, not from its name. */
export const viewImage = defineTool({
  name: 'view_image',
  description: 'Look at a PNG, JPEG, WebP or GIF image in the workspace, of up to 10 MiB.',
  input: z.strictObject({ path: z.string().min(1).describe('Relative to the workspace') }),
  effect: 'read',
  origin: 'builtin',
  footprint: ({ path }) => ({ reads: [`file:${path}`] }),
  async execute({ path }, call) {
    const file = await serviceOf(call, 'workspace').read(path, { maxBytes: MAX_IMAGE_BYTES });
    if (file.sizeBytes > MAX_IMAGE_BYTES) {
      const followUp = 'Make a smaller copy with a command, and view that.';
      return toolFailure('That file is over 10 MiB.', { code: 'file_too_large', followUp });
    }
    const { mimeType, width, height } = await call.media.writeImage({ bytes: file.bytes });
    return `${shownPath(path)}: ${mimeType}, ${width}×${height} pixels.`;
  },
});
