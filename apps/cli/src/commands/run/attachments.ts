import { createReadStream } from 'node:fs';
import { basename, extname, resolve } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { RunRequest } from '@tollgate/runtime';
import { MAX_ATTACHED_BYTES } from '@tollgate/runtime/internal';
import { usageError } from '../../failure.ts';

type Attachment = NonNullable<RunRequest['attachments']>[number];

/** A file with such a name must be what it says. Any other is known by its content. */
const TYPES: Partial<Record<string, string>> = {
  '.gif': 'image/gif',
  '.jpeg': 'image/jpeg',
  '.jpg': 'image/jpeg',
  '.pdf': 'application/pdf',
  '.png': 'image/png',
  '.webp': 'image/webp',
};

/** Reads the files of `--attach`. One may be a pipe, so the limit is kept while reading. */
export async function readAttachments(
  cwd: string,
  paths: readonly string[],
  flag = '--attach',
): Promise<Attachment[]> {
  const attachments: Attachment[] = [];
  let roomBytes = MAX_ATTACHED_BYTES;
  for (const path of paths) {
    const stream = createReadStream(resolve(cwd, path), { end: roomBytes });
    const bytes = await buffer(stream).catch((error: unknown) => {
      const { code = 'failed' } = error as NodeJS.ErrnoException;
      throw usageError(`${path} cannot be read (${code}); give ${flag} the path of a file.`);
    });
    roomBytes -= bytes.length;
    if (roomBytes < 0) throw usageError(`${path} brings the attachments past 50 MiB; attach less.`);
    attachments.push({ bytes, name: basename(path), mimeType: TYPES[extname(path).toLowerCase()] });
  }
  return attachments;
}
