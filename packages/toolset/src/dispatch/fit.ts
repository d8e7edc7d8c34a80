import { OUTPUT_LIMITS } from './output.ts';

/** As much of the start of a text as one result can hold, in whole lines if a whole line fits. */
export function fit(
  text: string,
  maxLines: number = OUTPUT_LIMITS.maxLines,
  maxBytes: number = OUTPUT_LIMITS.maxBytes,
): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  const lines = text.slice(0, read).split(/(?<=\n)/);
  const isLastCut = read < text.length && text[read - 1] !== '\n';
  if (isLastCut && lines.length > 1) lines.pop();
  return lines.slice(0, maxLines).join('');
}
