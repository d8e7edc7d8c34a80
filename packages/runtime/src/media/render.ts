import { fitImageForModel } from '@tollgate/media/internal';
import type { MediaPart, ModelMessage } from '@tollgate/ports';
import { TollgateError } from '@tollgate/types';
import { messageOf } from '@tollgate/types/internal';
import type { MediaReference } from '@tollgate/types/internal';
import type { CheckedRequest } from '../runner/request.ts';
import type { HistoryEntry } from '../state/history.ts';
import type { Turn } from '../state/state.ts';
import { withDescriptions } from '../state/wording.ts';
import type { RequestMedia } from './request-media.ts';

const base64 = ({ buffer, byteOffset, length }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, length).toString('base64');

/** Gives the history's messages their bytes. Only a turn's own media is shown; the rest is described. */
export class MediaRenderer {
  readonly #media: RequestMedia;
  readonly #turn: Turn;
  readonly #request: CheckedRequest;
  /** Each is made once, so that it keeps its identity and is shrunk and encoded once. */
  readonly #rendered = new WeakMap<HistoryEntry, ModelMessage>();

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
    for (const entry of entries) {
      const spoken = voice && entry.eventId === this.#turn.opening?.id ? voice : undefined;
      if (entry.media?.turnId !== this.#turn.turnId && !spoken) {
        messages.push(entry.message);
        continue;
      }
      const message = this.#rendered.get(entry) ?? (await this.#render(entry, spoken));
      this.#rendered.set(entry, message);
      messages.push(message);
    }
    return messages;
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
