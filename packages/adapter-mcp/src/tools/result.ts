import type { MediaWriter } from '@tollgate/toolset/internal';
import type { Redactor } from '@tollgate/types';
import { messageOf, restoreNumbers } from '@tollgate/types/internal';
import { z } from 'zod';

/** The call has happened by now, so a block that cannot be read must not fail the rest. */
export const CallResult = z.looseObject({
  content: z.array(z.unknown()).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});
export type CallResult = z.infer<typeof CallResult>;

const optionalText = z.string().nullish();
const Resource = z.object({
  uri: z.string(),
  mimeType: optionalText,
  text: optionalText,
  blob: optionalText,
});
const Block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('image'), data: z.string(), mimeType: z.string() }),
  z.object({ type: z.literal('audio') }),
  z.object({ type: z.literal('resource'), resource: Resource }),
  z.object({ type: z.literal('resource_link'), uri: z.string(), description: optionalText }),
]);
type Block = z.infer<typeof Block>;

async function showImage(base64: string, mimeType: string, media: MediaWriter): Promise<string> {
  try {
    await media.writeImage({ bytes: Buffer.from(base64, 'base64'), mimeType });
    return '[An image is attached.]';
  } catch (error) {
    return `[An image was left out: ${messageOf(error)}]`;
  }
}

async function showResource(
  { uri, mimeType, text, blob }: z.infer<typeof Resource>,
  media: MediaWriter,
): Promise<string> {
  if (typeof text === 'string') return `[Resource ${uri}]\n${text}`;
  if (blob && mimeType?.startsWith('image/')) return showImage(blob, mimeType, media);
  return `[The binary resource ${uri} (${mimeType ?? 'of no stated type'}) was left out.]`;
}

async function show(block: Block | undefined, media: MediaWriter): Promise<string> {
  switch (block?.type) {
    case 'text':
      return block.text;
    case 'image':
      return showImage(block.data, block.mimeType, media);
    case 'resource':
      return showResource(block.resource, media);
    case 'resource_link':
      return `[Link to ${block.uri}] ${block.description ?? ''}`.trimEnd();
    case 'audio':
      return '[Audio was left out.]';
    case undefined:
      return '[Content of an unknown form was left out.]';
  }
}

/** A result as text for the model. Its images go to the media store. */
export async function textOf(
  { content, structuredContent, isError }: CallResult,
  media: MediaWriter,
  redactor: Redactor,
): Promise<string> {
  const blocks = (content ?? []).map((block) => Block.safeParse(block).data);
  const parts: string[] = [];
  for (const block of blocks) parts.push(await show(block, media));
  // Beside other content, the structured form is a copy, and can hold whole images in base64.
  if (parts.length === 0 && structuredContent !== undefined) {
    parts.push(restoreNumbers(JSON.stringify(structuredContent)));
  }
  const text = parts.join('\n');
  if (!isError) return redactor.redactKnown(text);
  return redactor.redactAll(text) || 'The tool failed, and did not say why.';
}
