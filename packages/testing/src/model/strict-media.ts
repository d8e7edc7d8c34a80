import type { MediaPart, ModelMessage } from '@tollgate/ports';

const IMAGE = /^image\/(png|jpeg|webp|gif)$/;

/** The first reason for which a strict provider would refuse a message's media, if there is one. */
export function findMediaFault(
  { role, media = [] }: ModelMessage,
  acceptsAudio: boolean,
): string | undefined {
  for (const part of media) {
    if (!isBase64(part)) return 'has media that is empty or not base64';
    if (role === 'assistant') return 'is an assistant message with media';
    if (IMAGE.test(part.mimeType)) continue;
    if (role === 'tool') return `is a result with ${part.mimeType}, which is not a known image`;
    if (part.mimeType.startsWith('audio/')) {
      if (!acceptsAudio) return 'has audio, which this model does not accept';
    } else if (part.mimeType !== 'application/pdf') {
      return `has media of the unknown type ${part.mimeType}`;
    }
  }
  return undefined;
}

function isBase64({ data }: MediaPart): boolean {
  return data !== '' && Buffer.from(data, 'base64').toString('base64') === data;
}
