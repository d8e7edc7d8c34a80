import { fitImageForModel } from '@tollgate/media/internal';
import type { MediaPart, ModelMessage } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import type { MediaReference } from '@tollgate/types/internal';
import { attachmentsOf } from '../../state/history.ts';
import type { HistoryEntry } from '../../state/history.ts';
import type { Turn } from '../../state/turn.ts';
import { withDescriptions } from '../../state/wording.ts';
import type { CheckedRequest } from '../request.ts';
import type { Run } from '../run.ts';
import type { RequestMedia } from './request-media.ts';

const base64 = ({ buffer, byteOffset, length }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, length).toString('base64');

/** Bounds on the attachments of earlier turns, which are sent again with every request. */
const MAX_EARLIER_FILES = 12;
const MAX_EARLIER_BYTES = 12 * 1024 * 1024;
const LEFT_OUT = 'It could not be sent with this request.';

/** Gives the history's messages their bytes: attachments, and the images of this turn's tools. */
export interface MediaRenderer {
  messagesOf(entries: readonly HistoryEntry[], acceptsAudio: boolean): Promise<ModelMessage[]>;
  /**
   * Stops sending the files that this turn is not about, so that one which a provider refuses does not
   * fail every later turn. False if none was sent.
   */
  leaveOutEarlier(): boolean;
}

/** Whether the turn cannot do without these. A subagent's model may be one that takes no files. */
function isOwn({ turnId, attachments, terms }: Turn, { message, media }: HistoryEntry): boolean {
  if (!media) return false;
  if (message.role === 'tool') return media.turnId === turnId;
  return !terms.delegatedBy && media.references === attachments;
}

/** The other messages whose attachments there is room for, the newest first. */
function earlierAmong(turn: Turn, entries: readonly HistoryEntry[]): Set<HistoryEntry> {
  const chosen = new Set<HistoryEntry>();
  let [files, bytes] = [0, 0];
  for (const entry of entries.filter(({ media }) => media).reverse()) {
    const references = attachmentsOf(entry);
    if (references.length === 0 || isOwn(turn, entry)) continue;
    files += references.length;
    bytes += references.reduce((sum, { size }) => sum + size, 0);
    if (chosen.size > 0 && (files > MAX_EARLIER_FILES || bytes > MAX_EARLIER_BYTES)) break;
    chosen.add(entry);
  }
  return chosen;
}

/** The part, or why it cannot be shown. */
async function partOf(reference: MediaReference, bytes: Buffer): Promise<MediaPart | string> {
  const { mimeType, width, height } = reference;
  const name = reference.kind === 'attachment_v1' ? reference.name : undefined;
  if (width === undefined || height === undefined) return { mimeType, data: base64(bytes), name };
  try {
    const fitted = await fitImageForModel(bytes, { mimeType, width, height });
    return { mimeType: fitted.mimeType, data: base64(fitted.bytes), name };
  } catch (error) {
    return messageOf(error);
  }
}

async function render(
  source: RequestMedia,
  { message, media }: HistoryEntry,
  voice: CheckedRequest['voiceAudio'],
): Promise<ModelMessage> {
  if (message.role === 'assistant') return message;
  const parts: MediaPart[] = voice ? [{ mimeType: voice.mimeType, data: base64(voice.bytes) }] : [];
  let text = media?.text ?? message.text;
  for (const reference of media?.references ?? []) {
    const bytes = await source.bytesOf(reference);
    const part = bytes && (await partOf(reference, bytes));
    if (typeof part === 'object') parts.push(part);
    else text = withDescriptions(text, [reference], part);
  }
  return parts.length > 0 ? { ...message, text, media: parts } : { ...message, text };
}

export function mediaRenderer({ media: source, turn, request }: Run): MediaRenderer {
  // Each is made once, so that it keeps its identity and is shrunk and encoded once.
  const rendered = new WeakMap<HistoryEntry, ModelMessage>();
  const described = new WeakMap<HistoryEntry, ModelMessage>();
  let earlier = new Set<HistoryEntry>();
  let isEarlierRefused = false;

  function describe(entry: HistoryEntry): ModelMessage {
    const { message, media } = entry;
    if (!media || message.role !== 'user') return message;
    const text = withDescriptions(media.text, media.references, LEFT_OUT);
    const description = described.get(entry) ?? { ...message, text };
    described.set(entry, description);
    return description;
  }

  return {
    async messagesOf(entries, acceptsAudio) {
      if (request.voiceAudio && request.text === undefined && !acceptsAudio) {
        const problem = 'This model takes no audio. Send the words as text.';
        throw new TollgateError('audio_unsupported', problem);
      }
      const voice = acceptsAudio ? request.voiceAudio : undefined;
      const messages: ModelMessage[] = [];
      earlier = isEarlierRefused ? new Set() : earlierAmong(turn, entries);
      for (const entry of entries) {
        const spoken = voice && entry.eventId === turn.opening?.id ? voice : undefined;
        if (spoken || isOwn(turn, entry) || earlier.has(entry)) {
          const message = rendered.get(entry) ?? (await render(source, entry, spoken));
          rendered.set(entry, message);
          messages.push(message);
        } else messages.push(describe(entry));
      }
      return messages;
    },
    leaveOutEarlier() {
      isEarlierRefused = true;
      return earlier.size > 0;
    },
  };
}
