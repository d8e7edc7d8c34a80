import type { MediaPart, ModelMessage } from '@tollgate/ports';
import { refusal } from '@tollgate/ports/internal';
import type { ToolResult } from './conversation.ts';

/** Not every provider has a field that marks a result as an error. */
const SAYS_ERROR = /^Error\b/;

const unsupported = (message: string): Error => refusal('invalid', 'media_unsupported', message);

/** A piece of a user's message: words, or media. */
export type Content = string | MediaPart;

export function resultText({ text, isError }: ToolResult): string {
  return (isError && !SAYS_ERROR.test(text) ? 'Error: ' : '') + text.toWellFormed();
}

export function isImage({ mimeType }: MediaPart): boolean {
  return mimeType.startsWith('image/');
}

export function isAudio({ mimeType }: MediaPart): boolean {
  return mimeType.startsWith('audio/');
}

/** Media comes before the words about it, which is the order that providers advise. */
export function userContent(
  { text, media = [] }: Extract<ModelMessage, { role: 'user' }>,
  acceptsAudio: boolean,
): Content[] {
  for (const part of media) {
    if (isAudio(part) && !acceptsAudio) {
      throw unsupported('This model takes no audio: use one that does, and set acceptsAudio.');
    }
    if (!isImage(part) && !isAudio(part) && part.mimeType !== 'application/pdf') {
      throw unsupported(
        'A model takes only images, PDF and audio as media: send the rest as text.',
      );
    }
  }
  return media.length > 0 && text.trim() === '' ? [...media] : [...media, text.toWellFormed()];
}

export function resultImages({ media = [] }: ToolResult): readonly MediaPart[] {
  if (media.every(isImage)) return media;
  throw unsupported("A tool's result takes only images as media: return the rest as text.");
}

/** A step's images as a user's message, for a provider whose tool results hold only text. */
export function imagesAfterResults(
  results: readonly ToolResult[],
  wireId: (result: ToolResult) => string,
): Content[] {
  return results.flatMap((result) => {
    const images = resultImages(result);
    // The label keeps a tool's output from passing as the user's.
    const label = `Output of the tool call ${wireId(result)}, not a message from the user:`;
    return images.length > 0 ? [label, ...images] : [];
  });
}
