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
import type { RequestMedia } from './request-media.ts';

const base64 = ({ buffer, byteOffset, length }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, length).toString('base64');

/** Bounds on the attachments of earlier turns, which are sent again with every request. */
const MAX_EARLIER_FILES = 12;
const MAX_EARLIER_BYTES = 12 * 1024 * 1024;
const LEFT_OUT = 'It could not be sent with this request.';

/** Gives the history's messages their bytes: attachments, and the images of this turn's tools. */
export class MediaRenderer {
  readonly #media: RequestMedia;
  readonly #turn: Turn;
  readonly #request: CheckedRequest;
  /** Each is made once, so that it keeps its identity and is shrunk and encoded once. */
  readonly #rendered = new WeakMap<HistoryEntry, ModelMessage>();

  readonly #described = new WeakMap<HistoryEntry, ModelMessage>();
  #earlier = new Set<HistoryEntry>();
  #isEarlierRefused = false;

  constructor(media: RequestMedia, turn: Turn, request: CheckedRequest) {
    this.#media = media;
    this.#turn = turn;
    this.#request = request;
  }

  async messagesOf(
    entries: readonly HistoryEntry[],
    acceptsAudio: boolean,
  ): Promise<ModelMessage[]> {
    const { voiceAudio, text } = this.#request;
    if (voiceAudio && text === undefined && !acceptsAudio) {
      throw new TollgateError(
        'audio_unsupported',
        'This model takes no audio. Send the words as text.',
      );
    }
    const voice = acceptsAudio ? voiceAudio : undefined;
    const messages: ModelMessage[] = [];
    this.#earlier = this.#earlierAmong(entries);
    for (const entry of entries) {
      const spoken = voice && entry.eventId === this.#turn.opening?.id ? voice : undefined;
      if (!spoken && !this.#isOwn(entry) && !this.#earlier.has(entry)) {
        messages.push(this.#describe(entry));
        continue;
      }
      const message = this.#rendered.get(entry) ?? (await this.#render(entry, spoken));
      this.#rendered.set(entry, message);
      messages.push(message);
    }
    return messages;
  }

  /**
   * Stops sending the files that this turn is not about, so that one which a provider refuses does not
   * fail every later turn. False if none was sent.
   */
  leaveOutEarlier(): boolean {
    this.#isEarlierRefused = true;
    return this.#earlier.size > 0;
  }

  /** Whether the turn cannot do without these. A subagent's model may be one that takes no files. */
  #isOwn({ message, media }: HistoryEntry): boolean {
    if (!media) return false;
    const { turnId, attachments, terms } = this.#turn;
    if (message.role === 'tool') return media.turnId === turnId;
    if (terms.delegatedBy) return false;
    return media.references === attachments;
  }

  /** The other messages whose attachments there is room for, the newest first. */
  #earlierAmong(entries: readonly HistoryEntry[]): Set<HistoryEntry> {
    const chosen = new Set<HistoryEntry>();
    if (this.#isEarlierRefused) return chosen;
    let [files, bytes] = [0, 0];
    for (const entry of entries.filter(({ media }) => media).reverse()) {
      const references = attachmentsOf(entry);
      if (references.length === 0 || this.#isOwn(entry)) continue;
      files += references.length;
      bytes += references.reduce((sum, { size }) => sum + size, 0);
      if (chosen.size > 0 && (files > MAX_EARLIER_FILES || bytes > MAX_EARLIER_BYTES)) break;
      chosen.add(entry);
    }
    return chosen;
  }

  #describe(entry: HistoryEntry): ModelMessage {
    const { message, media } = entry;
    if (!media || message.role !== 'user') return message;
    const text = withDescriptions(media.text, media.references, LEFT_OUT);
    const described = this.#described.get(entry) ?? { ...message, text };
    this.#described.set(entry, described);
    return described;
  }

  async #render(
    { message, media }: HistoryEntry,
    voice: CheckedRequest['voiceAudio'],
  ): Promise<ModelMessage> {
    if (message.role === 'assistant') return message;
    const parts: MediaPart[] = voice
      ? [{ mimeType: voice.mimeType, data: base64(voice.bytes) }]
      : [];
    let text = media?.text ?? message.text;
    for (const reference of media?.references ?? []) {
      const part = await this.#partOf(reference);
      if (typeof part === 'object') parts.push(part);
      else text = withDescriptions(text, [reference], part);
    }
    return parts.length > 0 ? { ...message, text, media: parts } : { ...message, text };
  }

  /** The part, or why it cannot be shown, or nothing if its bytes are gone. */
  async #partOf(reference: MediaReference): Promise<MediaPart | string | undefined> {
    const bytes = await this.#media.bytesOf(reference);
    if (!bytes) return undefined;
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
}
