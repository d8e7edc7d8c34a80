import { hash } from 'node:crypto';
import { validateToolImage } from '@tollgate/media';
import { sniffImageType } from '@tollgate/media/internal';
import { TollgateError } from '@tollgate/types';
import type { AttachmentReference, Quote } from '@tollgate/types/internal';
import type { CheckedRequest } from '../request.ts';

/** Text goes into the journal and the model's context whole, so it has a limit of its own. */
const MAX_TEXT_BYTES = 4 * 1024 * 1024;
const PDF = 'application/pdf';
const TEXT_TYPES = /^text\/|^application\/(.+\+)?(json|xml|yaml)$/;

/** An image or a PDF, and its evidence. */
interface AttachedFile {
  readonly reference: AttachmentReference;
  readonly bytes: Uint8Array;
}

/** A request's attachments. Text ones are quotes, so that later turns still have them. */
export interface Attached {
  readonly files: readonly AttachedFile[];
  readonly quotes: readonly Quote[];
}

export const NOTHING_ATTACHED: Attached = { files: [], quotes: [] };

const isPdf = (bytes: Uint8Array): boolean =>
  Buffer.from(bytes.subarray(0, 1024)).includes('%PDF-');

const invalid = (message: string): TollgateError =>
  new TollgateError('attachment_invalid', message);

function textIn(bytes: Uint8Array): string {
  if (bytes.length > MAX_TEXT_BYTES)
    throw invalid(`Attach at most ${MAX_TEXT_BYTES} bytes of text.`);
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    if (!text.includes('\0')) return text.replaceAll('\r\n', '\n');
  } catch {
    // Refused below, as text with NULs is.
  }
  throw invalid('It is not an image, a PDF or UTF-8 text. If it is text, save it as UTF-8.');
}

type Attachment = NonNullable<CheckedRequest['attachments']>[number];

async function read({ bytes, mimeType: stated, name }: Attachment): Promise<AttachedFile | Quote> {
  const mimeType =
    stated ?? sniffImageType(bytes) ?? (isPdf(bytes.subarray(0, 5)) ? PDF : 'text/plain');
  if (TEXT_TYPES.test(mimeType)) return { text: textIn(bytes), label: name ?? 'attachment' };
  if (mimeType !== PDF && !mimeType.startsWith('image/'))
    throw invalid(`Attach an image, a PDF or text, not ${mimeType}.`);
  if (mimeType === PDF && !isPdf(bytes)) throw invalid('It is not a PDF.');
  const facts = mimeType === PDF ? { mimeType } : await validateToolImage(bytes, mimeType);
  const sha256 = hash('sha256', bytes);
  // The id follows from the content, so a repeated invocation is seen to be the same.
  const id = `attachment-${sha256.slice(0, 32)}`;
  return {
    bytes,
    reference: { kind: 'attachment_v1', id, name, ...facts, size: bytes.length, sha256 },
  };
}

/** Checks each attachment, or throws a coded error that names the one at fault. */
export async function readAttachments({ attachments = [] }: CheckedRequest): Promise<Attached> {
  const files: AttachedFile[] = [];
  const quotes: Quote[] = [];
  for (const [index, attachment] of attachments.entries()) {
    const item = await read(attachment).catch((error: unknown) => {
      if (!(error instanceof TollgateError)) throw error;
      const name = attachment.name ?? `attachments[${index}]`;
      throw new TollgateError(error.code, `${name}: ${error.message}`);
    });
    if ('reference' in item) files.push(item);
    else quotes.push(item);
  }
  return { files, quotes };
}
