import { type Content, isAudio, isImage } from '../portable/content.ts';

/** The audio formats whose name is not their media subtype. */
const AUDIO_FORMATS = new Map([
  ['mpeg', 'mp3'],
  ['mp4', 'm4a'],
  ['wave', 'wav'],
]);

/** Words alone go as a plain string, which is all that some servers read. */
export function userMessage(content: readonly Content[]): object {
  const [first] = content;
  const isPlain = content.length === 1 && typeof first === 'string';
  return { role: 'user', content: isPlain ? first : content.map(renderPart) };
}

function renderPart(part: Content): object {
  if (typeof part === 'string') return { type: 'text', text: part };
  const { mimeType, data, name = 'document.pdf' } = part;
  if (isAudio(part)) {
    const subtype = mimeType.replace(/^audio\/(x-)?|\s*;.*/g, '');
    const format = AUDIO_FORMATS.get(subtype) ?? subtype;
    return { type: 'input_audio', input_audio: { data, format } };
  }
  const url = `data:${mimeType};base64,${data}`;
  if (isImage(part)) return { type: 'image_url', image_url: { url } };
  return { type: 'file', file: { filename: name.toWellFormed(), file_data: url } };
}
